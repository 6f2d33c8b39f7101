//! Calls each function of the library whose path is the first argument.

mod arrays;
mod closures;
mod handles;
mod sessions;
mod structs;
mod values;

use shapes::sys::Library;

fn open(path: &str) -> Library {
    // SAFETY: it is the C double that was built from the same header.
    unsafe { Library::open(path) }.unwrap()
}

pub fn main() {
    let path = std::env::args().nth(1).unwrap();
    let shapes = shapes::Shapes::from_library(&open(&path)).unwrap();
    values::check(&shapes);
    handles::check(&shapes);
    structs::check(&shapes);
    arrays::check(&shapes);
    closures::check(&shapes);
    sessions::two_copies(&shapes, &open(&format!("{path}-copy")));
    sessions::a_child_that_times_out_keeps_its_parent(&open(&path));
    println!("{}", shapes.release());
}
