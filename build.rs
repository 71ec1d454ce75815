fn main() {
    // `sqlx::migrate!` embeds the folder, which Cargo would not otherwise watch.
    println!("cargo:rerun-if-changed=migrations");
}
