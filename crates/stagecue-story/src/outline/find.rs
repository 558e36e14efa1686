//! Finding places by what a writer calls them.

use super::{Outline, PlaceId, PlaceKind};

impl Outline {
    /// The places that a writer means by `name`, `file#name`, `file:line` or a bare line number.
    ///
    /// A name is looked for in the story's first file, and then in the others. `Title` also means each
    /// `Title.Subtitle`. A line means the first place that starts on it.
    pub fn find(&self, text: &str) -> Vec<PlaceId> {
        let first_file = self.places.first().map_or("", |place| &place.location.path);
        let in_file = |file: Option<&str>| {
            let file = file.map(|file| file.replace('\\', "/"));
            self.iter().filter(move |(_, place)| {
                let at = &place.location;
                file.as_deref().is_none_or(|it| it == &*at.path || it == at.file.replace('\\', "/"))
            })
        };
        let named = |file, name: &str| {
            let is_it =
                |own: &str| own == name || own.split_once('.').is_some_and(|it| it.0 == name);
            let found = in_file(file).filter(|(_, it)| it.name.as_deref().is_some_and(is_it));
            let (exact, grouped): (Vec<_>, Vec<_>) =
                found.partition(|(_, it)| it.name.as_deref() == Some(name));
            // Only sections come in groups. Elsewhere a dot is a part of the name.
            let grouped = grouped.into_iter().filter(|(_, it)| it.kind == PlaceKind::Section);
            let found = Vec::from_iter(exact.into_iter().chain(grouped));
            (!found.is_empty()).then_some(found)
        };
        let on_line = || {
            let (file, line) = text.rsplit_once(':').unwrap_or((first_file, text));
            let line: usize = line.parse().ok()?;
            in_file(Some(file)).find(|(_, place)| place.location.line == line).map(|it| vec![it])
        };
        // A group of sections may lie in several files, where any other name belongs to its file.
        let sections = named(None, text)
            .filter(|found| found.iter().all(|(_, it)| it.kind == PlaceKind::Section));
        let found = sections
            .or_else(|| named(Some(first_file), text))
            .or_else(|| named(None, text))
            .or_else(|| text.rsplit_once('#').and_then(|(file, name)| named(Some(file), name)))
            .or_else(on_line);
        found.into_iter().flatten().map(|(id, _)| id).collect()
    }

    /// These places, and all that are a part of them.
    pub fn with_their_parts(&self, places: &[PlaceId]) -> Vec<PlaceId> {
        let is_inside = |id: &PlaceId| self.ancestry(*id).any(|(outer, _)| places.contains(&outer));
        self.iter().map(|(id, _)| id).filter(is_inside).collect()
    }
}
