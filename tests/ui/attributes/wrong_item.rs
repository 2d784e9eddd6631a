use layout_report::LayoutReport;

#[derive(LayoutReport)]
#[reorder]
#[layout(same_cache_line(a), same_as = u8)]
enum Enum { #[layout(size = 1)] A { a: u8 } }

#[derive(LayoutReport)]
#[reorder]
union Union { a: u8 }

#[derive(LayoutReport)]
#[layout(no_padding)]
struct Generic<'a, T, const N: usize>(&'a [T; N]);

#[derive(LayoutReport)]
#[reorder]
struct Reordered<T>(T);

#[derive(LayoutReport)]
#[repr(C)]
#[reorder(objc, min_savings = 8)]
struct Empty;

#[derive(LayoutReport)]
#[layout(instances(Option<u8>, Wrong<u8>, Wrong<u8>), size = 1)]
struct Wrong<T>(T, T);

#[derive(LayoutReport)]
struct NoOriginal { #[layout(same_as = b)] a: u8 }

#[derive(LayoutReport)]
#[layout(same_as = NoOriginal)]
struct Twice { a: u8, #[layout(same_as = a)] b: u8 }

fn main() {}
