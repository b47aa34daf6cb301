//! A field of the file: a length and then that many bytes. NULL has length 0.

use prost::Message;
use uuid::Uuid;

use super::FileError;

pub(super) struct FieldWriter(pub Vec<u8>);

impl FieldWriter {
    pub fn bytes(&mut self, value: &[u8]) {
        self.0.extend((value.len() as u32).to_le_bytes());
        self.0.extend(value);
    }

    pub fn number(&mut self, value: Option<impl Into<i64>>) {
        self.nullable(value.map(|value| value.into().to_le_bytes()));
    }

    pub fn id(&mut self, value: Option<Uuid>) {
        self.nullable(value.map(Uuid::into_bytes));
    }

    fn nullable<const N: usize>(&mut self, value: Option<[u8; N]>) {
        self.bytes(value.as_ref().map_or(&[], |bytes| &bytes[..]));
    }
}

/// Reads fields in order. Each method takes the field's name, to put in its error.
pub(super) struct FieldReader<'a> {
    file: &'a [u8],
    /// Where the field that was read last began.
    last: usize,
    next: usize,
}

type Nullable<T> = Result<Option<T>, FileError>;

impl<'a> FieldReader<'a> {
    pub fn new(file: &'a [u8], next: usize) -> Self {
        Self { file, last: next, next }
    }

    pub fn is_done(&self) -> bool {
        self.next == self.file.len()
    }

    pub fn bytes(&mut self, what: &'static str) -> Result<&'a [u8], FileError> {
        self.last = self.next;
        let (length, rest) =
            self.file[self.next..].split_first_chunk().ok_or(self.damaged(what))?;
        let value = rest.get(..u32::from_le_bytes(*length) as usize).ok_or(self.damaged(what))?;
        self.next += length.len() + value.len();
        Ok(value)
    }

    pub fn text(&mut self, what: &'static str) -> Result<&'a str, FileError> {
        str::from_utf8(self.bytes(what)?).map_err(|_| self.damaged(what))
    }

    /// Takes only the encoding that this release would write.
    pub fn message<M: Message + Default>(&mut self, what: &'static str) -> Result<M, FileError> {
        let bytes = self.bytes(what)?;
        M::decode(bytes).ok().filter(|it| it.encode_to_vec() == bytes).ok_or(self.damaged(what))
    }

    pub fn array<const N: usize>(&mut self, what: &'static str) -> Nullable<[u8; N]> {
        match self.bytes(what)? {
            [] => Ok(None),
            bytes => bytes.try_into().map(Some).map_err(|_| self.damaged(what)),
        }
    }

    pub fn number<T: TryFrom<i64>>(&mut self, what: &'static str) -> Nullable<T> {
        let value = self.array(what)?.map(i64::from_le_bytes);
        value.map(T::try_from).transpose().map_err(|_| self.damaged(what))
    }

    pub fn id(&mut self, what: &'static str) -> Nullable<Uuid> {
        Ok(self.array(what)?.map(Uuid::from_bytes))
    }

    pub fn required<T>(
        &mut self,
        what: &'static str,
        read: fn(&mut Self, &'static str) -> Nullable<T>,
    ) -> Result<T, FileError> {
        read(self, what)?.ok_or(self.damaged(what))
    }

    pub fn damaged(&self, what: &'static str) -> FileError {
        FileError::Damaged { what, at: self.last }
    }
}
