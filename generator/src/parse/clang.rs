//! A safe view of the part of libclang that parsing uses.
//!
//! Cursors and types borrow their [`TranslationUnit`], so it outlives them. The `SAFETY` comments
//! here say this as "the unit is alive".

#![allow(non_upper_case_globals, reason = "clang-sys keeps C's names")]

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::Path;
use std::ptr::null_mut;

use clang_sys::*;

use crate::model::{Layout, Literal};
use crate::problem::Position;

pub struct TranslationUnit {
    index: CXIndex,
    raw: CXTranslationUnit,
}

pub struct Location {
    pub file: String,
    pub position: Position,
}

/// A token of a file, other than a comment.
pub struct SourceToken {
    pub text: String,
    pub line: usize,
}

#[derive(Clone)]
pub struct CompileError {
    pub file: String,
    pub position: Position,
    pub message: String,
}

impl TranslationUnit {
    /// Parses the file `name`, or `text` under that name. libclang must be loaded on this thread.
    pub fn parse(name: &str, text: Option<&str>, arguments: &[String]) -> Option<Self> {
        let name = CString::new(name).ok()?;
        let arguments: Vec<_> = arguments
            .iter()
            .map(|argument| CString::new(&**argument).ok())
            .collect::<Option<_>>()?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let mut unsaved = Vec::from_iter(text.map(|text| CXUnsavedFile {
            Filename: name.as_ptr(),
            Contents: text.as_ptr().cast(),
            Length: text.len() as _,
        }));
        // SAFETY: every pointer is to data that outlives the call, with its length.
        let unit = unsafe {
            let index = clang_createIndex(0, 0);
            let raw = clang_parseTranslationUnit(
                index,
                name.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as _,
                unsaved.as_mut_ptr(),
                unsaved.len() as _,
                CXTranslationUnit_DetailedPreprocessingRecord,
            );
            Self { index, raw }
        };
        (!unit.raw.is_null()).then_some(unit)
    }

    pub fn errors(&self) -> Vec<CompileError> {
        // SAFETY: the unit is alive, the index is in range, and each diagnostic is disposed once.
        unsafe {
            let error = |index| {
                let diagnostic = clang_getDiagnostic(self.raw, index);
                let error =
                    (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error).then(|| {
                        let Location { file, position } =
                            location(clang_getDiagnosticLocation(diagnostic));
                        CompileError {
                            file,
                            position,
                            message: string(clang_getDiagnosticSpelling(diagnostic)),
                        }
                    });
                clang_disposeDiagnostic(diagnostic);
                error
            };
            (0..clang_getNumDiagnostics(self.raw)).filter_map(error).collect()
        }
    }

    /// The handle of a file that was read, and its bytes.
    fn file(&self, path: &Path) -> Option<(CXFile, &[u8])> {
        let (name, mut size) = (CString::new(path.to_str()?).ok()?, 0);
        // SAFETY: the unit is alive, and keeps the `size` bytes of the file for as long.
        unsafe {
            let file =
                Some(clang_getFile(self.raw, name.as_ptr())).filter(|file| !file.is_null())?;
            let bytes = clang_getFileContents(self.raw, file, &mut size);
            (!bytes.is_null()).then(|| (file, std::slice::from_raw_parts(bytes.cast(), size)))
        }
    }

    /// The text of a file that was read.
    pub fn text_of(&self, path: &Path) -> Cow<'_, str> {
        String::from_utf8_lossy(self.file(path).map_or(&[], |(_, bytes)| bytes))
    }

    /// The tokens of a file, without those that `#if` skipped when it was first read.
    pub fn active_tokens(&self, path: &Path) -> Vec<SourceToken> {
        let Some((file, bytes)) = self.file(path) else { return Vec::new() };
        // SAFETY: the unit is alive, and the list is read before it is disposed.
        unsafe {
            let list = clang_getSkippedRanges(self.raw, file);
            let lines = |range| {
                location(clang_getRangeStart(range)).position.line
                    ..=location(clang_getRangeEnd(range)).position.line
            };
            let skipped: Vec<_> = (0..(*list).count as usize)
                .map(|index| lines(*(*list).ranges.add(index)))
                .collect();
            clang_disposeSourceRangeList(list);
            let [start, end] = [0, bytes.len() as _]
                .map(|offset| clang_getLocationForOffset(self.raw, file, offset));
            let mut all = tokenize(self.raw, clang_getRange(start, end), |token| SourceToken {
                text: token_text(self.raw, token),
                line: location(clang_getTokenLocation(self.raw, token)).position.line,
            });
            all.retain(|token| !skipped.iter().any(|lines| lines.contains(&token.line)));
            all
        }
    }

    /// The top-level declarations and directives, including those inside `extern "C" { }`.
    pub fn top_level(&self) -> Vec<Cursor<'_>> {
        fn flatten(cursor: Cursor<'_>) -> Vec<Cursor<'_>> {
            match cursor.kind() {
                CXCursor_LinkageSpec | CXCursor_UnexposedDecl => {
                    cursor.children().into_iter().flat_map(flatten).collect()
                }
                _ => vec![cursor],
            }
        }
        // SAFETY: the unit is alive.
        let root = Cursor(unsafe { clang_getTranslationUnitCursor(self.raw) }, PhantomData);
        root.children().into_iter().flat_map(flatten).collect()
    }
}

impl Drop for TranslationUnit {
    fn drop(&mut self) {
        // SAFETY: both are disposed once, after everything that borrows them; null is allowed.
        unsafe {
            clang_disposeTranslationUnit(self.raw);
            clang_disposeIndex(self.index);
        }
    }
}

/// # Safety
///
/// `raw` must be fresh from libclang; it is disposed.
unsafe fn string(raw: CXString) -> String {
    // SAFETY: the text is copied before the string is disposed.
    unsafe {
        let text = clang_getCString(raw);
        let copy = (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned());
        clang_disposeString(raw);
        copy.unwrap_or_default()
    }
}

/// # Safety
///
/// The location's unit must be alive.
unsafe fn location(raw: CXSourceLocation) -> Location {
    let (mut file, mut line, mut column) = (null_mut(), 0, 0);
    // SAFETY: the caller keeps the unit alive, and the outputs are valid or null.
    let name = unsafe {
        clang_getExpansionLocation(raw, &mut file, &mut line, &mut column, null_mut());
        string(clang_getFileName(file))
    };
    Location { file: name, position: Position { line: line as usize, column: column as usize } }
}

/// Converts each token in `range` that is no comment.
///
/// # Safety
///
/// The unit must be alive, and the range one of its own.
unsafe fn tokenize<T>(
    unit: CXTranslationUnit,
    range: CXSourceRange,
    convert: impl FnMut(CXToken) -> T,
) -> Vec<T> {
    let (mut tokens, mut count) = (null_mut(), 0);
    // SAFETY: the caller keeps the unit alive, and the `count` tokens are read before they are disposed.
    unsafe {
        clang_tokenize(unit, range, &mut tokens, &mut count);
        let converted = ((0..count as usize).map(|index| *tokens.add(index)))
            .filter(|token| clang_getTokenKind(*token) != CXToken_Comment)
            .map(convert)
            .collect();
        clang_disposeTokens(unit, tokens, count);
        converted
    }
}

/// # Safety
///
/// The unit must be alive, and the token one of its own.
unsafe fn token_text(unit: CXTranslationUnit, token: CXToken) -> String {
    // SAFETY: the caller keeps the unit alive, and the string is fresh.
    let text = unsafe { string(clang_getTokenSpelling(unit, token)) };
    // A token at the start of a continued line has the line break in it.
    text.replace("\\\r\n", "").replace("\\\n", "")
}

#[derive(Clone, Copy)]
pub struct Cursor<'a>(CXCursor, PhantomData<&'a TranslationUnit>);

#[derive(Clone, Copy)]
pub struct CType<'a>(CXType, PhantomData<&'a TranslationUnit>);

/// Methods that pass `self` to one libclang function and convert its result.
macro_rules! queries {
    ($($name:ident -> $result:ty = $function:ident |$raw:ident| $convert:expr;)*) => {$(
        pub fn $name(self) -> $result {
            // SAFETY: the unit is alive, and a string that is converted is fresh.
            unsafe {
                let $raw = $function(self.0);
                $convert
            }
        }
    )*};
}

impl<'a> Cursor<'a> {
    queries! {
        kind -> CXCursorKind = clang_getCursorKind |raw| raw;
        spelling -> String = clang_getCursorSpelling |raw| string(raw);
        comment -> String = clang_Cursor_getRawCommentText |raw| string(raw);
        location -> Location = clang_getCursorLocation |raw| location(raw);
        start -> Location = clang_getCursorExtent |raw| location(clang_getRangeStart(raw));
        end -> Location = clang_getCursorExtent |raw| location(clang_getRangeEnd(raw));
        symbol -> String = clang_Cursor_getMangling |raw| string(raw).trim_start_matches('\u{1}').into();
        is_hidden -> bool = clang_getCursorVisibility |raw| raw == CXVisibility_Hidden;
        is_attribute -> bool = clang_getCursorKind |raw| clang_isAttribute(raw) != 0;
        has_attributes -> bool = clang_Cursor_hasAttrs |raw| raw != 0;
        has_initializer -> bool = clang_Cursor_getVarDeclInitializer |raw| clang_Cursor_isNull(raw) == 0;
        canonical -> Self = clang_getCanonicalCursor |raw| Cursor(raw, PhantomData);
        referenced -> Self = clang_getCursorReferenced |raw| Cursor(raw, PhantomData);
        is_definition -> bool = clang_isCursorDefinition |raw| raw != 0;
        is_static -> bool = clang_Cursor_getStorageClass |raw| raw == CX_SC_Static;
        is_thread_local -> bool = clang_getCursorTLSKind |raw| raw != CXTLS_None;
        is_function_like -> bool = clang_Cursor_isMacroFunctionLike |raw| raw != 0;
        ty -> CType<'a> = clang_getCursorType |raw| CType(raw, PhantomData);
        typedef_target -> CType<'a> = clang_getTypedefDeclUnderlyingType |raw| CType(raw, PhantomData);
        enum_type -> CType<'a> = clang_getEnumDeclIntegerType |raw| CType(raw, PhantomData);
        signed_value -> i128 = clang_getEnumConstantDeclValue |raw| raw.into();
        unsigned_value -> i128 = clang_getEnumConstantDeclUnsignedValue |raw| raw.into();
        bit_offset -> Option<u64> = clang_Cursor_getOffsetOfField |raw| raw.try_into().ok();
        included_file -> String = clang_getIncludedFile |raw| string(clang_getFileName(raw));
        bit_width -> Option<u64> = clang_getFieldDeclBitWidth |raw| raw.try_into().ok();
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn visit(
            child: CXCursor,
            _: CXCursor,
            found: CXClientData,
        ) -> CXChildVisitResult {
            collect(child, found);
            CXChildVisit_Continue
        }
        let mut found: Vec<Self> = Vec::new();
        // SAFETY: the unit is alive, and `found` is what `collect` expects.
        unsafe { clang_visitChildren(self.0, visit, (&raw mut found).cast()) };
        found
    }

    pub fn params(self) -> Vec<Self> {
        // SAFETY: the unit is alive, and the index is in range.
        unsafe {
            let count = u32::try_from(clang_Cursor_getNumArguments(self.0)).unwrap_or(0);
            (0..count)
                .map(|index| Cursor(clang_Cursor_getArgument(self.0, index), PhantomData))
                .collect()
        }
    }

    /// The message of a deprecated declaration. It may be empty.
    pub fn deprecation(self) -> Option<String> {
        let (mut is_deprecated, mut message) = (0, CXString::default());
        // SAFETY: the unit is alive, the outputs are valid or null, and the message is fresh.
        let message = unsafe {
            let (flag, text) = (&raw mut is_deprecated, &raw mut message);
            clang_getCursorPlatformAvailability(
                self.0,
                flag,
                text,
                null_mut(),
                null_mut(),
                null_mut(),
                0,
            );
            string(message)
        };
        (is_deprecated != 0).then_some(message)
    }

    /// The tokens of the declaration, without comments.
    pub fn tokens(self) -> Vec<String> {
        // SAFETY: the unit is alive.
        unsafe {
            let unit = clang_Cursor_getTranslationUnit(self.0);
            tokenize(unit, clang_getCursorExtent(self.0), |token| token_text(unit, token))
        }
    }

    /// The attributes of a declaration, including those that it inherits from earlier ones.
    pub fn attributes(self) -> Vec<Self> {
        let children = if self.has_attributes() { self.children() } else { Vec::new() };
        children.into_iter().filter(|child| child.is_attribute()).collect()
    }

    /// The declaration as C, with its macros expanded. This is the only way to see some attributes.
    pub fn printed(self) -> String {
        // SAFETY: the unit is alive, the string is fresh, and the policy is disposed after its use.
        unsafe {
            let policy = clang_getCursorPrintingPolicy(self.0);
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
            let text = string(clang_getCursorPrettyPrinted(self.0, policy));
            clang_PrintingPolicy_dispose(policy);
            text
        }
    }

    /// The value of an expression or of a variable's initialiser, if that is a number.
    pub fn evaluate(self) -> Option<Literal> {
        // SAFETY: the unit is alive, and the result is read as its kind before it is disposed.
        unsafe {
            let result = Some(clang_Cursor_Evaluate(self.0)).filter(|result| !result.is_null())?;
            let value = match clang_EvalResult_getKind(result) {
                CXEval_Int if clang_EvalResult_isUnsignedInt(result) != 0 => {
                    Some(Literal::Int(clang_EvalResult_getAsUnsigned(result).into()))
                }
                CXEval_Int => Some(Literal::Int(clang_EvalResult_getAsLongLong(result).into())),
                CXEval_Float => Some(Literal::Float(clang_EvalResult_getAsDouble(result))),
                _ => None,
            };
            clang_EvalResult_dispose(result);
            value
        }
    }
}

fn collect(cursor: CXCursor, found: CXClientData) {
    // SAFETY: both visitors are given a `Vec<Cursor>` that nothing else uses during the visit.
    unsafe { &mut *found.cast::<Vec<Cursor>>() }.push(Cursor(cursor, PhantomData));
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_equalCursors(self.0, other.0) != 0 }
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the unit is alive.
        unsafe { clang_hashCursor(self.0) }.hash(state);
    }
}

impl PartialEq for CType<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: the unit is alive.
        unsafe { clang_equalTypes(self.0, other.0) != 0 }
    }
}

impl Eq for CType<'_> {}

impl Hash for CType<'_> {
    /// libclang has no hash for types. `clang_equalTypes` compares these same pointers.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.data.hash(state);
    }
}

impl<'a> CType<'a> {
    queries! {
        spelling -> String = clang_getTypeSpelling |raw| string(raw);
        canonical -> Self = clang_getCanonicalType |raw| CType(raw, PhantomData);
        declaration -> Cursor<'a> = clang_getTypeDeclaration |raw| Cursor(raw, PhantomData);
        named -> Self = clang_Type_getNamedType |raw| CType(raw, PhantomData);
        convention -> CXCallingConv = clang_getFunctionTypeCallingConv |raw| raw;
        is_variadic -> bool = clang_isFunctionTypeVariadic |raw| raw != 0;
        template_arguments -> i32 = clang_Type_getNumTemplateArguments |raw| raw;
        pointee -> Self = clang_getPointeeType |raw| CType(raw, PhantomData);
        element -> Self = clang_getArrayElementType |raw| CType(raw, PhantomData);
        result -> Self = clang_getResultType |raw| CType(raw, PhantomData);
        length -> Option<u64> = clang_getArraySize |raw| raw.try_into().ok();
        size -> Option<u64> = clang_Type_getSizeOf |raw| raw.try_into().ok();
        align -> Option<u64> = clang_Type_getAlignOf |raw| raw.try_into().ok();
        is_plain_data -> bool = clang_isPODType |raw| raw != 0;
        is_const -> bool = clang_isConstQualifiedType |raw| raw != 0;
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    pub fn layout(self) -> Option<Layout> {
        match self.kind() {
            CXType_IncompleteArray => Some(Layout { size: 0, align: self.element().align()? }),
            _ => Some(Layout { size: self.size()?, align: self.align()? }),
        }
    }

    pub fn params(self) -> Vec<Self> {
        // SAFETY: the unit is alive, and the index is in range.
        unsafe {
            let count = u32::try_from(clang_getNumArgTypes(self.0)).unwrap_or(0);
            (0..count).map(|index| CType(clang_getArgType(self.0, index), PhantomData)).collect()
        }
    }

    /// A record's fields. Unlike its children, these include its unnamed members.
    pub fn fields(self) -> Vec<Cursor<'a>> {
        extern "C" fn visit(field: CXCursor, found: CXClientData) -> CXVisitorResult {
            collect(field, found);
            CXVisit_Continue
        }
        let mut found: Vec<Cursor<'a>> = Vec::new();
        // SAFETY: the unit is alive, and `found` is what `collect` expects.
        unsafe { clang_Type_visitFields(self.0, visit, (&raw mut found).cast()) };
        found
    }
}
