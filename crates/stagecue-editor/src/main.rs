//! The `stagecue-editor` program.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use stagecue_editor::App;

/// egui builds every frame's shapes anew. With glibc's allocator, a new zoom takes 15 to 45% longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Edits and plays stagecue stories in a window.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A story's folder, or a file in it, which need not exist yet
    #[arg(value_name = "FILE|FOLDER", default_value = ".")]
    target: PathBuf,
}

fn main() -> ExitCode {
    let Arguments { target } = Arguments::parse();
    let state = dirs::state_dir().or_else(dirs::data_local_dir);
    let ctx = egui::Context::default();
    // A path that is wrong is told of before any window opens.
    let app = match App::open(&ctx, &target, state.map(|folder| folder.join("stagecue/drafts"))) {
        Ok(app) => app,
        Err(why) => return fail(why),
    };
    let viewport = egui::ViewportBuilder::default().with_app_id("stagecue-editor");
    let viewport = viewport.with_inner_size([1480.0, 900.0]).with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    match eframe::run_native_ext("stagecue", options, Some(ctx), Box::new(|_| Ok(Box::new(app)))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => fail(format_args!("cannot open a window: {why}")),
    }
}

fn fail(why: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {why}");
    ExitCode::FAILURE
}
