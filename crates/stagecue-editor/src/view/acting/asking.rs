//! Showing the dialog that is open, and acting on its answer.

use std::path::PathBuf;

use egui::{Context, ViewportCommand};

use crate::model::{Editor, Move};
use crate::view::App;
use crate::view::browser::{Browser, Errand};
use crate::view::dialogs::{self, Answer, Dialog};
use crate::view::navigation::Sought;

const FIRST_SAVE: &str = "preview.save";

impl App {
    pub(super) fn browse(&mut self, errand: Errand) {
        let root = self.editor.workspace().root();
        let path = match errand {
            Errand::OpenProject => root.to_owned(),
            _ => self.saved_game.clone().unwrap_or_else(|| root.join(FIRST_SAVE)),
        };
        self.dialog = Some(Dialog::Browse(Browser::at(&path, errand)));
    }

    pub(in crate::view) fn ask(&mut self, ctx: &Context) {
        if let Some(path) = self.editor.workspace().conflict() {
            return dialogs::conflict(ctx, path)
                .into_iter()
                .for_each(|keep| self.editor.resolve(keep));
        }
        let Some(answer) =
            self.dialog.as_mut().and_then(|it| it.show(ctx, self.editor.workspace()))
        else {
            return;
        };
        let dialog = self.dialog.take();
        let done = match answer {
            Answer::Cancel => Ok(()),
            Answer::Create(path) => {
                self.editor.create(&path).map(|()| match self.editor.document() {
                    Some(_) => self.enter_first_field(ctx, 0, None),
                    None => {
                        let body = self.editor.buffer().and_then(|it| it.text().rfind("\n==="));
                        self.sought = body.map(Sought::Chosen);
                    }
                })
            }
            Answer::Browsed(errand, path) => {
                self.go_on_with(ctx, errand, self.editor.workspace().root().join(path));
                Ok(())
            }
            Answer::Leave { saves, to } => {
                if saves { self.editor.save() } else { Ok(()) }.map(|()| self.leave(ctx, to))
            }
        };
        if let Err(why) = done {
            self.tell(ctx, why);
            self.dialog = dialog;
        }
        ctx.request_repaint();
    }

    fn go_on_with(&mut self, ctx: &Context, errand: Errand, path: PathBuf) {
        match errand {
            Errand::OpenProject => return self.ask_to_leave(ctx, Some(path)),
            Errand::SaveGame => self.editor.make(Move::Save(path.clone())),
            Errand::LoadGame => self.playing().load_game(path.clone()),
        }
        self.saved_game = Some(path);
    }

    pub(super) fn ask_to_leave(&mut self, ctx: &Context, to: Option<PathBuf>) {
        if self.editor.workspace().unsaved().next().is_some() {
            self.dialog = Some(Dialog::Leave(to))
        } else {
            self.leave(ctx, to)
        }
    }

    /// Opens another project, or else quits.
    fn leave(&mut self, ctx: &Context, to: Option<PathBuf>) {
        match to.map(|path| Editor::open(&path, &self.setup)).transpose() {
            Err(why) => self.tell(ctx, why),
            Ok(Some(next)) => {
                self.editor.discard();
                *self = Self::of(next, self.setup.clone());
            }
            Ok(None) => {
                self.editor.discard();
                self.is_closing = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}
