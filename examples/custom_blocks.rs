//! A third-party library of blocks, and a shop that a writer built from them.
//!
//! With `--list` it prints its blocks instead, for `stagecue check --blocks`.

use stagecue::{Director, Line, Result, markup, secs};
use stagecue_graph::{Blocks, Files, Start, Story};

/// This could be a crate of its own: it knows of the game only through a trait.
mod inventory {
    use stagecue::{Result, Scene, secs};
    use stagecue_graph::{Block, Blocks, Done, Inputs, Port, Signature, Type};

    pub(crate) trait HasBag: 'static {
        fn bag(&self) -> &[String];
        fn put_in_bag(&mut self, item: String);
    }

    /// A block as a type. It awaits, and a save may be taken while it does.
    struct Give {
        capacity: usize,
    }

    impl<G: HasBag> Block<G> for Give {
        fn signature(&self) -> Signature {
            Signature::new("inventory.give")
                .doc("Holds an item up for a moment, and puts it in the bag.")
                .input(Port::value("item", Type::String).icon("gift"))
                .input(Port::value("seconds", Type::Float).default(0.5).icon("clock"))
                .output(Port::value("room", Type::Int).doc("How many more items fit."))
                .output(Port::event("full").doc("Taken if the item does not fit."))
        }

        async fn run(&self, cx: Scene<G>, inputs: Inputs) -> Result<Done> {
            let item: String = inputs.get("item")?;
            let held = cx.with(|game| game.bag().len()).await;
            let Some(room) = self.capacity.checked_sub(held + 1) else {
                return Ok(Done::exit("full"));
            };
            cx.wait(secs(inputs.get::<f64>("seconds")?.clamp(0.0, 60.0))).await;
            cx.apply(|game| game.put_in_bag(item));
            Ok(Done::next().with("room", room as i64))
        }
    }

    pub(crate) fn add_to<G: HasBag>(blocks: &mut Blocks<G>) -> Result {
        blocks.add(Give { capacity: 2 })?;

        // A pure block as a closure. Expressions call it: `inventory.has('rope')`.
        let has = Signature::new("inventory.has")
            .doc("Whether an item is in the bag.")
            .input(Port::value("item", Type::String).icon("search"))
            .output(Port::value("found", Type::Bool));
        blocks.add_pure_fn(has, |game, inputs| {
            Ok(game.bag().contains(&inputs.get("item")?).into())
        })?;
        Ok(())
    }
}

struct Game {
    gold: u32,
    bag: Vec<String>,
}

impl inventory::HasBag for Game {
    fn bag(&self) -> &[String] {
        &self.bag
    }

    fn put_in_bag(&mut self, item: String) {
        self.bag.push(item);
    }
}

const SHOP: &str = r#"{
  "vars": { "gold": 0, "room": 0 },
  "nodes": [
    { "id": "sell", "type": "inventory.give", "item": "'rope'", "room": "room", "full": "full" },
    { "type": "set", "var": "gold", "value": "gold - 3" },
    { "type": "say", "speaker": "Pedlar", "text": "One rope. Room for {room} more.", "next": "sell" },
    { "id": "full", "type": "if", "branches": [{ "if": "not inventory.has('rope')", "next": "done" }] },
    { "type": "say", "speaker": "Pedlar", "text": "Your bag is [i]all[/i] rope. Keep your {gold} gold." },
    { "id": "done", "type": "end" }
  ]
}"#;

fn main() -> Result {
    let mut blocks = Blocks::new();
    inventory::add_to(&mut blocks)?;
    blocks.bind("gold", |game: &mut Game| &mut game.gold);
    if std::env::args().any(|argument| argument == "--list") {
        print!("{}", blocks.catalog().to_json());
        return Ok(());
    }

    let story = Story::load(Files::embedded([("shop.json", SHOP)]), &["shop.json"], blocks)?;
    let mut director = Director::new();
    story.register(&mut director)?;
    let lines = director.listen::<Line>()?;

    let mut game = Game { gold: 10, bag: Vec::new() };
    let run = director.play(Start::graph("shop.json"))?;
    while !run.has_ended() {
        director.tick(secs(1.0 / 60.0), &mut game);
        while let Some(line) = lines.try_next() {
            println!("{}", markup::strip(&line.to_string()));
            line.respond(());
        }
    }
    println!("The game now has {} gold and {:?}.", game.gold, game.bag);
    Ok(())
}
