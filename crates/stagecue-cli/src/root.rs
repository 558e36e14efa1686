//! The folder that a story's paths start from.

use std::path::Path;

use stagecue_graph::Files;

use crate::failure::Failure;

/// The story's root folder. For scenes that are in no file, it is the working folder.
pub(crate) fn folder_of<'a>(file: Option<&'a Path>, root: Option<&'a Path>) -> &'a Path {
    root.or(file.and_then(Path::parent)).unwrap_or(Path::new(""))
}

/// The story's root, which is the file's folder unless given, and the file's path from there.
pub(crate) fn locate(file: &Path, root: Option<&Path>) -> Result<(Files, String), Failure> {
    let refuse = |why: &str| Failure::Story(format!("cannot read {}: {why}", file.display()));
    let (folder, name) =
        file.parent().zip(file.file_name()).ok_or_else(|| refuse("it is not a file"))?;
    let path = match root {
        None => name.into(),
        Some(root) => {
            // Joining "." makes an empty path mean the working folder.
            let real = |folder: &Path| {
                let real = folder.join(".").canonicalize();
                real.map_err(|error| refuse(&format!("{}: {error}", folder.display())))
            };
            let outside = |_| {
                Failure::Usage(format!("{} is not below --root {}", file.display(), root.display()))
            };
            real(folder)?.strip_prefix(real(root)?).map_err(outside)?.join(name)
        }
    };
    let path = path.to_str().ok_or_else(|| refuse("its name is not Unicode"))?;
    Ok((Files::folder(root.unwrap_or(folder)), path.to_owned()))
}
