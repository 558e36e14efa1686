//! Translating text under the ids that it used to have.

use std::collections::HashMap;

use stagecue::{Choice, Line};

use crate::story::translate::Translate;

/// The earlier ids of a story's lines and choices, and the earlier keys of their options.
#[derive(Clone, Debug, Default)]
pub struct Renames {
    ids: HashMap<String, Vec<String>>,
    keys: HashMap<(String, String), Vec<String>>,
}

impl Renames {
    /// Notes that the line or choice `id` was once called `former`.
    pub fn add_id(&mut self, id: &str, former: String) {
        self.ids.entry(id.to_owned()).or_default().push(former);
    }

    /// Notes that the option `key` of the choice `id` was once called `former`.
    pub fn add_key(&mut self, id: &str, key: &str, former: String) {
        self.keys.entry((id.to_owned(), key.to_owned())).or_default().push(former);
    }

    /// The line as `words` has it under its id, or else under an earlier one.
    pub fn line(&self, words: &dyn Translate, line: &Line) -> Line {
        let mut translated = words.line(line);
        for former in self.earlier(&line.id) {
            if translated.text == line.text {
                translated.text = words.line(&line.clone().id(former)).text;
            }
        }
        translated
    }

    /// The same for a choice's question, each of its options, and the line that it follows.
    pub fn choice(&self, words: &dyn Translate, choice: &Choice) -> Choice {
        let mut translated = words.choice(choice);
        translated.follows = choice.follows.as_ref().map(|line| self.line(words, line));
        let Some(id) = &choice.id else { return translated };
        let earlier = self.earlier(&choice.id);
        for former in earlier {
            if translated.prompt == choice.prompt {
                translated.prompt = words.choice(&choice.clone().id(former)).prompt;
            }
        }
        for (option, shown) in choice.options.iter().zip(&mut translated.options) {
            let former_keys =
                self.keys.get(&(id.clone(), option.key.clone())).into_iter().flatten();
            let keys = [&option.key].into_iter().chain(former_keys);
            let names =
                keys.flat_map(|key| [id].into_iter().chain(earlier).map(move |id| (id, key)));
            for (id, key) in names.skip(1) {
                if shown.text == option.text {
                    let mut alone = Choice::new().id(id).option(key, &option.text);
                    alone.options[0].args = option.args.clone();
                    words.choice(&alone).options.into_iter().for_each(|it| shown.text = it.text);
                }
            }
        }
        translated
    }

    fn earlier(&self, id: &Option<String>) -> &[String] {
        id.as_ref().and_then(|id| self.ids.get(id)).map_or(&[], Vec::as_slice)
    }
}
