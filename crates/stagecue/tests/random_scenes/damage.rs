//! Damaged saves never cause a panic, a hang or a half-loaded director.

use fastrand::Rng;
use serde_json::{Value, json};
use stagecue::{OnMismatch, Result, Save};

use crate::host::Host;
use crate::program::Program;
use crate::{FRAMES, play_half, play_out, programs};

fn played(program: &Program) -> Result<Host> {
    let mut host = Host::new(program)?;
    (0..FRAMES).for_each(|half| drop(play_half(&mut host, half)));
    Ok(host)
}

#[test]
fn a_save_with_a_changed_byte_or_a_missing_end_is_never_misread() -> Result {
    for program in programs(40) {
        let save = played(&program)?.director.save()?;
        let (text, mut rng) = (save.to_json(), Rng::with_seed(program.seed));
        for _ in 0..50 {
            let at = rng.usize(0..text.len());
            assert!(Save::from_json(&text[..at]).is_err());

            let mut changed = text.clone();
            changed.replace_range(at..=at, rng.char(' '..='~').encode_utf8(&mut [0; 4]));
            // The last digit of a float may change without changing its value.
            assert!(Save::from_json(&changed).into_iter().all(|read| read == save), "{changed}");
        }
    }
    Ok(())
}

fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (key, inner) in fields.chain(items.map(|(index, item)| (index.to_string(), item))) {
        pointers(inner, &format!("{path}/{key}"), found);
    }
    found.push(path.to_owned());
}

/// Changes one value, mostly to one of its own kind, so that the damage gets past the parser.
fn damage(director: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(director, "", &mut all);
    let target = all[rng.usize(0..all.len())].clone();
    let field = |path: &str| path.rsplit('/').next().map(str::to_owned);
    all.retain(|other| field(other) == field(&target));
    let lookalike = director.pointer(&all[rng.usize(0..all.len())]).cloned().unwrap_or_default();
    let Some(value) = director.pointer_mut(&target) else { return };
    match (rng.u8(0..6), value) {
        (0, value) => {
            *value = [json!(null), json!(u64::MAX), json!([]), json!("")][rng.usize(0..4)].clone()
        }
        (1 | 2, value @ Value::Number(_)) => *value = json!(rng.u64(0..40)),
        (1, Value::Array(items)) if !items.is_empty() => {
            drop(items.remove(rng.usize(0..items.len())))
        }
        (2, Value::Array(items)) => items.extend(rng.choice(items.clone())),
        (3, Value::Array(items)) => rng.shuffle(items),
        (_, value) => *value = lookalike,
    }
}

#[test]
fn damage_behind_the_checksum_loads_whole_or_changes_nothing() -> Result {
    let (mut loaded, mut refused) = (0, 0);
    for program in programs(40) {
        let expected = play_out(&mut played(&program)?, FRAMES);
        let (mut running, mut victim) = (played(&program)?, Host::new(&program)?);
        let (intact, mut rng) = (running.director.save()?, Rng::with_seed(program.seed));
        for _ in 0..60 {
            let mut file: Value = serde_json::from_str(&intact.to_json()).unwrap();
            file["checksum"] = Value::Null;
            (0..rng.u8(1..3)).for_each(|_| damage(&mut file["director"], &mut rng));
            let Ok(save) = Save::from_json(&file.to_string()) else { continue };

            let policy =
                [OnMismatch::Refuse, OnMismatch::Restart, OnMismatch::Drop][rng.usize(0..3)];
            if victim.director.load_with(&save, policy).is_ok() {
                loaded += 1;
                (0..8).for_each(|half| drop(play_half(&mut victim, half)));
                victim.director.inspect();
                victim.director.runs().iter().for_each(|run| run.cancel());
                victim.director.settle(&mut victim.world);
                assert_eq!(victim.director.runs().len(), 0, "seed {}: {file}", program.seed);
            } else {
                refused += 1;
                assert!(running.director.load_with(&save, policy).is_err());
                assert_eq!(running.director.save()?, intact, "seed {}: {file}", program.seed);
            }
        }
        assert_eq!(play_out(&mut running, FRAMES), expected, "seed {}", program.seed);
    }
    println!("{loaded} damaged saves loaded, and {refused} were refused");
    assert!(loaded > 100 && refused > 100, "the damage should reach both ends");
    Ok(())
}
