//! Writes the JavaScript that calls a WebAssembly module, and packs the module, so that no tool need be
//! installed for either. With gzip, the page would be over 4 MB.

use std::error::Error;
use std::fs::File;

use lzma_rust2::{XzOptions, XzWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = <[String; 3]>::try_from(std::env::args().collect::<Vec<_>>())
        .map_err(|_| "usage: grundy-bindgen MODULE.wasm FOLDER")?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .out_name("engine")
        .generate(&folder)?;
    let module = format!("{folder}/engine_bg.wasm");
    let mut packer = XzWriter::new(
        File::create(format!("{module}.xz"))?,
        XzOptions::with_preset(6),
    )?;
    std::io::copy(&mut File::open(module)?, &mut packer)?;
    packer.finish()?;
    Ok(())
}
