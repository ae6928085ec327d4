#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| grundy::fuzzing::saved_table(bytes));
