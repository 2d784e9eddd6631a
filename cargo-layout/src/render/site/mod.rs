//! What `cargo layout doc` writes: Markdown pages, SVG byte maps and one HTML report.

mod byte_map;
mod catalogue;
mod chain;
mod figures;
mod files;
mod links;
pub mod markup;
mod page;
mod segments;
mod stems;
mod table;
mod target;
mod view;

pub use catalogue::Site;
pub use files::without_places;
pub use page::Page;
pub use stems::stem;
