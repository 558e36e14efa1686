//! The box hangs on the entity of its request, so nothing here takes it down or brings it back.

use bevy::prelude::*;
use stagecue_bevy::prelude::*;
use stagecue_bevy::stagecue::markup;

const GOLD: Color = Color::srgb(1.0, 0.8, 0.4);
const DIGITS: [KeyCode; 4] = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4];

pub fn plugin(app: &mut App) {
    app.add_cue_with(line_box)
        .add_cue_with(choice_box)
        .add_systems(Update, (go_on, pick).before(StagecueSystems));
}

fn line_box(line: &Line) -> impl Bundle + use<> {
    info!("{line}");
    panel(line.speaker.clone().unwrap_or_default(), markup::strip(&line.text).into_owned())
}

fn choice_box(choice: &Choice) -> impl Bundle + use<> {
    info!("a choice");
    let question = choice.follows.as_ref().map(Line::to_string).unwrap_or_default();
    let options = (1..).zip(choice.pickable()).map(|(number, it)| format!("{number}. {}", it.text));
    let options = Vec::from_iter(options).join("\n");
    panel(markup::strip(&question).into_owned(), markup::strip(&options).into_owned())
}

fn panel(heading: String, body: String) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(10),
        right: percent(10),
        bottom: px(20),
        min_height: px(116),
        flex_direction: FlexDirection::Column,
        row_gap: px(6),
        padding: UiRect::all(px(14)),
        border: UiRect::all(px(2)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    let colours = (BackgroundColor(Color::srgb(0.04, 0.05, 0.1)), BorderColor::all(GOLD));
    (node, colours, children![(Text::new(heading), TextColor(GOLD)), Text::new(body)])
}

fn go_on(keys: Res<ButtonInput<KeyCode>>, mut line: Single<&mut Request<Line>>) {
    if keys.just_pressed(KeyCode::Space) && !line.is_paused() {
        line.respond(());
    }
}

fn pick(keys: Res<ButtonInput<KeyCode>>, mut choice: Single<&mut Request<Choice>>) -> Result {
    let pressed = choice.pickable().zip(DIGITS).find(|(_, digit)| keys.just_pressed(*digit));
    if let Some(key) = pressed.map(|(option, _)| option.key.clone()).filter(|_| !choice.is_paused())
    {
        choice.pick(&key)?;
    }
    Ok(())
}
