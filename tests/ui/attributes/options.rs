use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[layout(no_pading, colour = 1, size, align = "8", dump = true, max_size = -1)]
#[layout(padding = 8 max_padding = 8)]
#[layout(offset = 4, deny, reorder)]
#[layout]
struct Type {
    #[layout(size = 4, opaque, opaque)]
    #[reorder]
    a: u8,
}

#[derive(LayoutReport)]
#[layout(same_cache_line(a, lenn, a), separate_cache_lines(a), same_as = 4, instances(Lists))]
#[reorder(after = b, min_savings, objc)]
struct Lists { a: u8, len: u8 }

// The mistakes above cause no more errors here.
const _: () = assert!(Type::LAYOUT.size() == 99);

#[derive(LayoutReport)]
#[layout(no_padding)]
struct Holder(Type);

fn main() {}
