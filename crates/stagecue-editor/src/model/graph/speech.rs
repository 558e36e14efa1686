//! Lines as a writer types them in a script: `Guard: Halt!`.

/// The speaker and the words, if a line begins with what looks like a name and a colon.
pub(crate) fn split_speaker(line: &str) -> Option<(&str, &str)> {
    let splits = [": ", "："].into_iter().filter_map(|colon| line.split_once(colon));
    let (name, words) = splits.min_by_key(|(name, _)| name.len())?;
    let is_name =
        !name.is_empty() && name.split(' ').count() <= 3 && !name.starts_with(char::is_lowercase);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " '.-".contains(c));
    (is_name && is_plain).then_some((name, words))
}

/// The speaker and the words of each line of a script. Where it names any speaker, the other lines
/// are the narrator's, and otherwise all are those of `speaker`.
pub(super) fn lines<'a>(script: &'a str, speaker: &'a str) -> Vec<(&'a str, &'a str)> {
    let lines = || script.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let speaker = if lines().any(|line| split_speaker(line).is_some()) { "" } else { speaker };
    lines().map(|line| split_speaker(line).unwrap_or((speaker, line))).collect()
}
