//! Inventories for tests, from types that are derived in the test itself. So the figures are
//! rustc's, though no compiler starts.

use layout_core::__private::{About, Form, Head, Layout};
use layout_core::__tool::{Arch, Machine, System, encoded_record};
use layout_report::LayoutReport;

use super::decode::{Decoder, Message};
use crate::facts::cargo::{Reported, Texts};
use crate::model::{Crate, Entry, Holds, Inventory, MadeWith, Origin, Span};

/// Builds the inventory of a library called `net`.
#[derive(Default)]
pub struct Builder(Vec<&'static Layout>);

impl Builder {
    pub fn with<T: LayoutReport + ?Sized>(mut self) -> Builder {
        self.0.push(T::LAYOUT);
        self
    }

    pub fn build(self) -> Inventory {
        let about = About { module: "net", is_copy: false };
        let mut buffer = vec![0; 1 << 16];
        let record = |(layout, id): (&&Layout, u64)| {
            let form = Box::leak(Box::new(Form { id, ..*layout.head.form }));
            let numbered = Layout { head: Head { form, ..layout.head }, ..**layout };
            reported(encoded_record(&mut buffer, &numbered, &about))
        };
        let records: Vec<_> = self.0.iter().zip(1..).map(record).collect();
        let texts = (1..).zip(self.0.iter().map(|layout| texts_of(layout))).collect();
        let mut decoder = Decoder::default();
        let id_of = |record| match decoder.message(record, &texts) {
            Some(Message::Record { ty, .. }) => ty,
            _ => panic!("a record didn't decode"),
        };
        let ids: Vec<_> = records.iter().map(id_of).collect();
        let machine = Machine::new(8, Arch::Other, System::LinuxGnu);
        let mut inventory =
            Inventory::new("x86_64-unknown-linux-gnu".to_owned(), machine, Origin::Derive);
        inventory.types = decoder.finish().unwrap();
        let krate = Crate { package: "net".to_owned(), name: Crate::LIBRARY.to_owned() };
        inventory.packages.insert(krate.package.clone());
        inventory.crates.insert(krate.clone(), MadeWith::default());
        for id in ids {
            inventory
                .entries
                .push(Entry { krate: Some(krate.clone()), ..Entry::new(id, &inventory.types[id]) });
        }
        inventory.entries.sort_by(|a, b| a.path.cmp(&b.path));
        link(&mut inventory);
        super::resolve_fields(&mut inventory.types, machine.word);
        inventory
    }
}

/// Outside the tool's own builds a layout has no id, so each holder has come with a copy of it.
fn link(inventory: &mut Inventory) {
    let Inventory { types, entries, .. } = inventory;
    for holder in entries.iter() {
        for index in 0..types[holder.id].fields.len() {
            let Some(copy) = types.nested(&types[holder.id].fields[index]) else { continue };
            if let Some(held) =
                entries.iter().find(|entry| types[entry.id].name.short() == copy.name.short())
            {
                types[holder.id].fields[index].holds = Holds::Nested(held.id);
            }
        }
    }
}

pub(super) fn reported(message: &str) -> Reported {
    Reported {
        message: message.to_owned(),
        span: Span::line("lib.rs".into(), 1),
        is_announced: true,
        written: String::new(),
        arguments: String::new(),
        scopes: Vec::new(),
        denies_warnings: false,
        allows_warnings: false,
    }
}

pub(super) fn texts_of(layout: &Layout) -> Texts {
    Texts { name: layout.name.to_owned(), labels: layout.labels.to_owned(), ..Texts::default() }
}
