//! The attributes of one entry.

use std::num::NonZeroUsize;

use gimli::{
    Abbreviation, AttributeValue, DebugTypeSignature, Dwarf, EntriesRaw, Operation, Reader, Result,
    constants as dw,
};

use super::entries::{Attributes, Bytes, Number};

/// The position of the type that each type unit defines.
pub type Signatures = foldhash::HashMap<DebugTypeSignature, usize>;

/// What the values of a unit's attributes refer to.
#[derive(Clone, Copy)]
pub struct Context<'a, 'data> {
    pub dwarf: &'data Dwarf<Bytes<'data>>,
    pub unit: &'a gimli::Unit<Bytes<'data>>,
    /// The position of the unit's section.
    pub section: usize,
    pub signatures: &'a Signatures,
}

impl<'data> Context<'_, 'data> {
    pub fn unit_position(&self) -> usize {
        self.section + self.unit.header.offset().0
    }

    pub fn read(
        &self,
        entries: &mut EntriesRaw<'_, Bytes<'data>>,
        abbreviation: &Abbreviation,
    ) -> Result<Attributes<'data>> {
        let mut about = Attributes::default();
        for &specification in abbreviation.attributes() {
            let value = entries.read_attribute_inline(specification)?.raw_value();
            match specification.name() {
                dw::DW_AT_name => about.name = self.dwarf.attr_string(self.unit, value)?.slice(),
                dw::DW_AT_type if !about.is_stub => about.ty = self.position(&value),
                dw::DW_AT_signature => {
                    about.ty = self.position(&value);
                    about.is_stub = true;
                }
                dw::DW_AT_specification => about.declared_at = narrow_reference(&value),
                dw::DW_AT_byte_size => about.size = value.udata_value(),
                dw::DW_AT_alignment => about.align = narrow(&value),
                dw::DW_AT_data_member_location => {
                    about.offset = value.udata_value().or_else(|| self.location(&value))
                }
                dw::DW_AT_bit_size => {
                    about.bits.get_or_insert_default().width = value.udata_value()
                }
                dw::DW_AT_data_bit_offset => {
                    about.bits.get_or_insert_default().offset = value.udata_value()
                }
                dw::DW_AT_bit_offset => {
                    about.bits.get_or_insert_default().from_top =
                        number(&value).map(|offset| offset as i64)
                }
                dw::DW_AT_const_value | dw::DW_AT_count => {
                    about.value = number(&value).map(Number::new)
                }
                dw::DW_AT_discr_value => {
                    about.value = number(&value).map(Number::new);
                    about.value_bytes = fixed_width(&value);
                }
                // An empty array's last index is -1, in any width.
                dw::DW_AT_upper_bound => {
                    about.value =
                        number(&value).map(|last| Number::new((last as u64).wrapping_add(1).into()))
                }
                dw::DW_AT_encoding => about.encoding = value.u8_value().map(gimli::DwAte),
                dw::DW_AT_calling_convention => about.convention = value.u8_value().unwrap_or(0),
                dw::DW_AT_declaration => about.is_declaration = true,
                dw::DW_AT_artificial => about.is_artificial = true,
                dw::DW_AT_APPLE_runtime_class => about.is_objc_class = true,
                dw::DW_AT_GNU_vector => about.is_vector = true,
                dw::DW_AT_decl_file => about.file = narrow(&value).unwrap_or(0),
                dw::DW_AT_decl_line => about.line = narrow(&value).unwrap_or(0),
                _ => {}
            }
        }
        Ok(about)
    }

    fn position(&self, reference: &AttributeValue<Bytes<'_>>) -> Option<NonZeroUsize> {
        NonZeroUsize::new(match reference {
            AttributeValue::UnitRef(offset) => self.unit_position().checked_add(offset.0)?,
            AttributeValue::DebugInfoRef(offset) => self.section.checked_add(offset.0)?,
            AttributeValue::DebugTypesRef(signature) => *self.signatures.get(signature)?,
            _ => return None,
        })
    }

    /// DWARF 2 gives a member's offset as a program.
    fn location(&self, value: &AttributeValue<Bytes<'_>>) -> Option<u64> {
        match value.exprloc_value()?.operations(self.unit.encoding()).next() {
            Ok(Some(Operation::PlusConstant { value })) => Some(value),
            _ => None,
        }
    }
}

fn narrow(value: &AttributeValue<Bytes<'_>>) -> Option<u32> {
    value.udata_value()?.try_into().ok()
}

fn narrow_reference(value: &AttributeValue<Bytes<'_>>) -> u32 {
    match value {
        AttributeValue::UnitRef(offset) => offset.0.try_into().unwrap_or(0),
        _ => 0,
    }
}

fn number(value: &AttributeValue<Bytes<'_>>) -> Option<i128> {
    match *value {
        AttributeValue::Sdata(signed) => Some(signed.into()),
        AttributeValue::Data16(wide) => Some(wide as i128),
        AttributeValue::Block(mut wide) if wide.len() == 16 => {
            wide.read_u128().ok().map(|wide| wide as i128)
        }
        _ => value.udata_value().map(i128::from),
    }
}

fn fixed_width(value: &AttributeValue<Bytes<'_>>) -> Option<u8> {
    match value {
        AttributeValue::Data1(_) => Some(1),
        AttributeValue::Data2(_) => Some(2),
        AttributeValue::Data4(_) => Some(4),
        AttributeValue::Data8(_) => Some(8),
        _ => None,
    }
}
