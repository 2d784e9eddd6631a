//! A library's integer constants.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstantName {
    /// The type that it is associated with.
    pub owner: Option<String>,
    pub name: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constant {
    pub name: ConstantName,
    /// Empty unless it is needed to tell namesakes apart.
    pub module: Vec<String>,
    pub value: i128,
}

impl fmt::Display for ConstantName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.owner.iter().try_for_each(|owner| write!(f, "{owner}::"))?;
        f.write_str(&self.name)
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.module.iter().try_for_each(|module| write!(f, "{module}::"))?;
        self.name.fmt(f)
    }
}
