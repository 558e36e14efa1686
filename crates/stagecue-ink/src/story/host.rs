//! The game and the run, as the machine sees them.

use stagecue::{Dice, Scene};
use stagecue_story::Tags;

use super::Story;
use super::functions::Function;
use super::value::Value;
use crate::export::{ExternalId, Program};
use crate::machine::{Fault, Host, Result, Supply, Val};

pub(super) struct Backstage<'a, G> {
    pub story: &'a Story<G>,
    pub cx: &'a Scene<G>,
    pub game: &'a mut G,
    pub dice: &'a mut Dice,
}

impl<G: 'static> Host for Backstage<'_, G> {
    fn supply(&self, function: ExternalId) -> Option<Supply> {
        self.story.0.functions[function].as_ref().map(|function| match function {
            Function::Reads(_) => Supply::Reads,
            Function::Acts(_) => Supply::Acts,
            Function::Awaits(_) => Supply::Awaits,
        })
    }

    fn call(&mut self, function: ExternalId, arguments: &[Val]) -> Result<Val> {
        let program = &self.story.script().program;
        let name = &program.externals[function].name;
        let Some(Function::Reads(body) | Function::Acts(body)) = &self.story.0.functions[function]
        else {
            let why = "the game does not supply it".to_owned();
            return Fault::Function { name: name.to_string(), why }.raise();
        };
        result_of(name, body(self.game, &values(arguments, program)), program)
    }

    fn draw(&mut self, last: u32) -> u32 {
        // Only an empty range is refused.
        self.dice.range(0..=last).unwrap_or(0)
    }

    fn tell(&mut self, tags: Vec<String>) {
        self.cx.tell(Tags::new(tags));
    }
}

pub(super) fn values(arguments: &[Val], program: &Program) -> Vec<Value> {
    arguments.iter().map(|argument| Value::of(argument, program)).collect()
}

/// What the story gets from a call of one of the game's functions.
pub(super) fn result_of(
    name: &str,
    returned: stagecue::Result<Option<Value>>,
    program: &Program,
) -> Result<Val> {
    let result = match returned {
        Ok(None) => Ok(Val::Void),
        Ok(Some(value)) => value.to_val(program).map_err(|unfit| unfit.to_string()),
        Err(error) => Err(error.to_string()),
    };
    result.or_else(|why| Fault::Function { name: name.to_owned(), why }.raise())
}
