#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| uelint_fuzz::read_ini(data));
