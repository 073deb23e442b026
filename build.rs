//! Stamps the build with a hash of its source, so that a cache written by another build is never trusted.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() { hash_folder(&path, hasher)? } else { std::fs::read(path)?.hash(hasher) }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hash_folder(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=UELINT_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
