//! Markdown tables, printed a row at a time so that a long benchmark shows its progress.

const NAME_WIDTH: usize = 32;
const FIGURE_WIDTH: usize = 8;

/// A column of names, then columns of figures.
pub struct Table {
    widths: Vec<usize>,
}

impl Table {
    /// Prints the head of the table.
    pub fn start(subject: &str, headings: &[&str]) -> Self {
        let widths = headings.iter().map(|heading| heading.len().max(FIGURE_WIDTH));
        let table = Self { widths: widths.collect() };
        println!();
        table.row(subject, headings);
        let rules = table.widths.iter().map(|width| "-".repeat(width - 1) + ":");
        table.row(&"-".repeat(NAME_WIDTH), rules);
        table
    }

    pub fn row(&self, name: &str, figures: impl IntoIterator<Item: AsRef<str>>) {
        print!("| {name:NAME_WIDTH$} |");
        for (figure, width) in figures.into_iter().zip(&self.widths) {
            print!(" {:>width$} |", figure.as_ref());
        }
        println!();
    }
}
