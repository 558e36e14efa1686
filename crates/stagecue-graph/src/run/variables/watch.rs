//! Noticing that a variable has changed.

use stagecue::Result;
use stagecue_story::Value;

use super::{Var, Variables};

/// Tells a game loop when a variable has changed, whether a graph, the game or a load changed it.
///
/// ```
/// # use stagecue::Director;
/// # use stagecue_graph::{Blocks, Files, Story, Variables, Watch};
/// # let inn = r#"{ "vars": { "gold": 3 }, "nodes": [] }"#;
/// # let story = Story::load(Files::embedded([("inn.json", inn)]), &["inn.json"], Blocks::new())?;
/// # let mut director: Director = Director::new();
/// # story.register(&mut director)?;
/// let mut gold = Watch::new("gold");
/// // In each frame:
/// if let Some(value) = gold.changed(director.states().get::<Variables>()?)? {
///     println!("The purse now holds {value}.");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Watch<'a> {
    variable: Var<'a>,
    seen: Option<Value>,
}

impl<'a> Watch<'a> {
    /// Watches one variable.
    pub fn new(variable: impl Into<Var<'a>>) -> Self {
        Self { variable: variable.into(), seen: None }
    }

    /// The value, if this is the first call or it differs from that at the call before.
    ///
    /// # Errors
    ///
    /// Fails as [`Variables::get`] does.
    pub fn changed(&mut self, variables: &Variables) -> Result<Option<Value>> {
        let value = Some(variables.get(self.variable)?);
        let before = std::mem::replace(&mut self.seen, value.clone());
        Ok(value.filter(|_| before != self.seen))
    }
}
