//! Values on their way into saves, results and lines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stagecue::{
    Choice, Event, Identity, Line, Outcome, Play, Result, Save, Skip, State, markup, secs,
};

use crate::rig::{Cx, Rig, assert_mentions, drain};

/// serde writes this, and cannot read it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(untagged)]
enum OneWay {
    #[default]
    Nothing,
    Wide(i128),
}

impl State for OneWay {
    const NAME: &str = "one way";
}

stagecue::cue!(OneWay = "one way", slot = |_| "only");

#[test]
fn what_cannot_be_read_back_is_refused_at_the_save() -> Result {
    let mut in_a_slot = Rig::new();
    in_a_slot.director.register_state::<OneWay>()?;
    in_a_slot.director.save()?;
    *in_a_slot.director.states_mut().get_mut()? = OneWay::Wide(i128::MAX);
    let (in_a_cue, _) = Rig::playing(async |cx: Cx| {
        cx.tell(OneWay::Wide(i128::MAX));
        Ok(())
    });
    let (in_frames, _) = Rig::playing(async |cx: Cx| {
        Ok(cx.each_frame_with(OneWay::Wide(i128::MAX), |_, _, _| false).await)
    });
    for (mut rig, place) in
        [(in_a_slot, "slot `one way`"), (in_a_cue, "cue `one way`"), (in_frames, "each_frame")]
    {
        assert_mentions(&rig.director.save().unwrap_err(), &[place, "cannot be read back"]);
    }
    Ok(())
}

#[test]
fn a_save_is_a_field_in_any_format() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Slot {
        name: String,
        scenes: Save,
    }
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        cx.with(|_| (None::<u8>, u64::MAX, f64::NAN, BTreeMap::from([(2, 0.1_f32)]))).await;
        cx.ask(Line::new("\"{kg}\"\n'''").arg("kg", 0.1_f32)).await
    });
    let slot = Slot { name: "one".into(), scenes: rig.director.save().unwrap() };
    let read: [Slot; 4] = [
        serde_json::from_value(serde_json::to_value(&slot).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&slot).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&slot).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_extend(&slot, Vec::new()).unwrap()).unwrap(),
    ];
    read.iter().for_each(|read| assert_eq!(*read, slot));
}

#[test]
fn a_result_whose_type_is_not_known_is_plain_json() -> Result {
    let mut rig = Rig::with(async |cx: Cx| cx.call(Play::named("loot", ())).await);
    let loot = async |_: Cx| Ok((BTreeMap::from([(3, 0.1_f32)]), Some(None::<u8>), f32::NAN));
    rig.director.register("loot", loot)?;
    let (events, plain) = (rig.director.observe::<Event>()?, json!([{ "3": 0.1 }, null, null]));
    let runs = [rig.play::<Value>(), rig.director.play(Play::named("loot", ()))?];
    rig.settle();
    let Event::Ended { outcome, .. } = drain(&events).pop().unwrap().cue().clone() else {
        panic!()
    };
    for outcome in runs.iter().map(|run| run.outcome().unwrap()).chain([outcome]) {
        assert_eq!(outcome, Outcome::Finished(plain.clone()));
    }
    Ok(())
}

#[test]
fn a_value_may_nest_exactly_a_hundred_levels() {
    for (levels, fits) in [(100, true), (101, false)] {
        let deep = (0..levels).fold(json!(1), |inner, _| json!({ "in": inner }));
        let (mut rig, run) = Rig::playing(move |cx: Cx| {
            let deep = deep.clone();
            async move {
                cx.with(move |_| deep).await;
                cx.say("A", "Deep").await
            }
        });
        assert_eq!(run.has_ended(), !fits);
        rig.save();
    }
}

#[test]
fn a_timeout_that_has_changed_is_refused_with_both_limits_unless_it_has_an_id() {
    let scene = |limit: u32, id: Option<&'static str>| {
        move |cx: Cx| {
            let timeout = cx.timeout(secs(limit), cx.say("A", "Well?"));
            async move { id.into_iter().fold(timeout, |timeout, id| timeout.id(id)).await? }
        }
    };
    let (save, _) = Rig::playing(scene(5, None)).0.save();
    let error = Rig::with(scene(8, None)).director.load(&save).unwrap_err();
    assert_mentions(&error, &["`timeout` of 5s", "`timeout` of 8s", "an id"]);
    let (save, _) = Rig::playing(scene(5, Some("patience"))).0.save();
    assert!(Rig::with(scene(8, Some("patience"))).director.load(&save).is_ok());
}

#[test]
fn a_text_is_filled_with_its_values_which_stay_text() {
    let line =
        Line::new("{name} has {gold} of {kg} kg {x}").arg("name", "[b]{gold}").arg("gold", 3.0);
    let line = line.arg("kg", 0.1_f32);
    assert_eq!(markup::strip(&line.text), "[b]{gold} has 3 of 0.1 kg {x}");
    assert_eq!(line.args.get("kg"), Some(&json!(0.1)));

    let choice =
        Choice::new().arg("who", "Ann").prompt("Pay {who}?").option("pay", "Pay {n}").arg("n", 2);
    assert_eq!((choice.prompt.as_deref(), &*choice.options[0].text), (Some("Pay Ann?"), "Pay 2"));
}

#[test]
fn filling_a_line_leaves_its_identity_as_saves_of_format_1_have_it() {
    let as_released = json!({ "text": "{kg} kg", "args": [["kg", f64::from(0.1_f32)]] });
    let line = Line::new("{kg} kg").arg("kg", 0.1_f32);
    assert_eq!(stagecue::Cue::identity(&line), Identity::content(&as_released));
}

#[test]
fn a_joined_line_is_read_only_once_everyone_has_answered() -> Result {
    let mut rig = Rig::with(|cx: Cx| cx.ask_all(Line::new("Secret")));
    let members = [rig.director.participate::<Line>("face")?, rig.director.participate("box")?];
    for (answers, is_read) in [(1, false), (2, true)] {
        let run = rig.play::<Vec<()>>();
        let mut open = Vec::from_iter(members.iter().flat_map(drain));
        open.drain(..answers).for_each(|line| line.respond(()));
        rig.settle();
        run.cancel();
        let again = rig.play::<Vec<()>>();
        again.skip(Skip::Read);
        rig.settle();
        assert_eq!(again.has_ended(), is_read);
        again.cancel();
        rig.settle();
    }
    Ok(())
}
