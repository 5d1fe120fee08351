//! The figures that the benchmarks print.

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn row(name: &str, details: &str) {
    println!("  {name:<30}{details}");
}
