//! What scenes keep beside their own variables: state slots and dice.

pub(crate) mod dice;
pub(crate) mod slots;
