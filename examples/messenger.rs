//! Messages that arrive after a delay, on the calendar clock, and survive the app being closed.
//!
//! Each conversation is a stage. The example closes the app while both contacts are answering,
//! opens it again an hour later from a file, and catches up.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Director, Play, Result, Save, Scene, Timestamp, secs};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Status {
    Waiting,
    Typing,
}

#[derive(Default, Serialize, Deserialize)]
struct Phone {
    statuses: BTreeMap<String, Status>,
    log: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    wait: Duration,
    typing: Duration,
    text: String,
}

async fn answer(cx: Scene<Phone>, answer: Answer) -> Result {
    // Each delay counts from the deadline before it, however late the app was opened.
    set_status(&cx, Some(Status::Waiting), "has read it".to_owned()).await;
    cx.sleep_until(cx.now().await + answer.wait).await;
    set_status(&cx, Some(Status::Typing), "is typing".to_owned()).await;
    cx.sleep_until(cx.now().await + answer.typing).await;
    set_status(&cx, None, format!("says: {}", answer.text)).await;
    Ok(())
}

async fn set_status(cx: &Scene<Phone>, status: Option<Status>, news: String) {
    let (contact, now) = (cx.stage().to_string(), cx.now().await);
    cx.apply(move |phone| {
        phone.log.push(format!("{now:>4}s  {contact} {news}"));
        match status {
            Some(status) => phone.statuses.insert(contact, status),
            None => phone.statuses.remove(&contact),
        };
    });
}

fn from(contact: &str, wait: u32, typing: u32, text: &str) -> Play {
    let answer = Answer { wait: secs(wait), typing: secs(typing), text: text.to_owned() };
    Play::named("answer", answer).on(contact).queued()
}

fn new_director() -> Result<Director<Phone>> {
    let mut director = Director::new();
    director.register("answer", answer)?;
    Ok(director)
}

/// A real app passes `SystemTime::now().into()`.
fn look_at_phone(director: &mut Director<Phone>, phone: &mut Phone, second: i64) {
    director.set_calendar(Timestamp::from_unix_secs(second));
    director.settle(phone);
}

fn before_lunch(file: &Path) -> Result<Phone, Box<dyn Error>> {
    let (mut director, mut phone) = (new_director()?, Phone::default());
    director.play(from("Imke", 2, 9, "Lunch? Only if it isn't the canteen."))?;
    director.play(from("Imke", 1, 2, "It's the canteen, isn't it."))?;
    director.play(from("Tomas", 4, 3, "On my way."))?;
    director
        .play(from("Tomas", 0, 5, "Where did everyone go?").at(Timestamp::from_unix_secs(900)))?;
    (0..=5).for_each(|second| look_at_phone(&mut director, &mut phone, second));

    std::fs::write(file, serde_json::to_string(&(&phone, director.save()?))?)?;
    Ok(phone)
}

fn an_hour_later(file: &Path) -> Result<Phone, Box<dyn Error>> {
    let (mut phone, save): (Phone, Save) = serde_json::from_str(&std::fs::read_to_string(file)?)?;
    let mut director = new_director()?;
    director.load(&save)?;
    look_at_phone(&mut director, &mut phone, 3600);
    Ok(phone)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("phone.json");
    let before = before_lunch(&file)?;
    before.log.iter().for_each(|row| println!("{row}"));
    println!("       (the app is closed with {:?}, and opened an hour later)", before.statuses);
    an_hour_later(&file)?.log[before.log.len()..].iter().for_each(|row| println!("{row}"));
    Ok(())
}

#[test]
fn no_message_is_lost_doubled_or_out_of_order_across_a_restart() -> Result<(), Box<dyn Error>> {
    // This test runs itself again, as the process that is closed before lunch.
    if let Some(file) = std::env::var_os("PHONE_FILE") {
        let statuses = before_lunch(file.as_ref())?.statuses;
        assert_eq!(Vec::from_iter(statuses.into_values()), [Status::Typing; 2]);
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("phone.json");
    let earlier =
        std::process::Command::new(std::env::current_exe()?).env("PHONE_FILE", &file).output()?;
    assert!(earlier.status.success(), "{earlier:?}");

    let phone = an_hour_later(&file)?;
    let expected = [
        "   0s  Imke has read it",
        "   0s  Tomas has read it",
        "   2s  Imke is typing",
        "   4s  Tomas is typing",
        "   7s  Tomas says: On my way.",
        "  11s  Imke says: Lunch? Only if it isn't the canteen.",
        "  11s  Imke has read it",
        "  12s  Imke is typing",
        "  14s  Imke says: It's the canteen, isn't it.",
        " 900s  Tomas has read it",
        " 900s  Tomas is typing",
        " 905s  Tomas says: Where did everyone go?",
    ];
    assert_eq!(phone.log, expected);
    assert!(phone.statuses.is_empty());
    Ok(())
}
