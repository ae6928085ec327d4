fn main() {
    // The folder is embedded, and Cargo would not otherwise notice a new file in it.
    println!("cargo::rerun-if-changed=rules");
}
