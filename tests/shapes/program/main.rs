//! Calls each function of the library whose path is the first argument.

mod arrays;
mod closures;
mod handles;
mod structs;
mod values;

pub fn main() {
    // SAFETY: it is the C double that was built from the same header.
    let library = unsafe { shapes::sys::Library::open(std::env::args().nth(1).unwrap()) };
    let shapes = shapes::Shapes::from_library(&library.unwrap()).unwrap();
    values::check(&shapes);
    handles::check(&shapes);
    structs::check(&shapes);
    arrays::check(&shapes);
    closures::check(&shapes);
    println!("{}", shapes.release());
}
