//! The text of all of a story's files.

use std::ops::Index;

use stagecue_story::Location;

use super::Span;

/// The files stand one after another, so that a [`Span`] needs no file beside it.
#[derive(Debug, Default)]
pub(crate) struct Source {
    text: String,
    files: Vec<File>,
}

#[derive(Debug)]
pub(crate) struct File {
    pub source: stagecue_story::Source,
    pub span: Span,
}

impl File {
    /// The same bytes, counted from the start of this file.
    pub(crate) fn local(&self, span: Span) -> stagecue_story::Span {
        (span.start() - self.span.start()..span.end() - self.span.start()).into()
    }
}

impl Source {
    pub(crate) fn add(&mut self, source: stagecue_story::Source) {
        let start = self.text.len();
        self.text.push_str(source.text());
        self.files.push(File { source, span: Span::new(start, self.text.len()) });
        // So that the end of one file is not the start of the next.
        self.text.push('\n');
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    pub(crate) fn file_index(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.span.start() <= span.start()) - 1
    }

    pub(crate) fn locate(&self, span: Span) -> Location {
        let file = &self.files[self.file_index(span)];
        file.source.locate(file.local(span))
    }
}

impl Index<Span> for Source {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}
