//! Parses the text of an expression, such as `foes[attack > 2].random(1)`.

use std::ops::Range;

use carom_rules::limits::MAX_DEPTH;

use crate::{limits::MAX_EXPRESSION_BYTES, number::thousandths, text::with_look_alike};

#[derive(Debug)]
pub(crate) struct Expression<'a> {
    /// The bytes of the expression's name or operator.
    pub at: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub(crate) enum Form<'a> {
    /// A number, in thousandths.
    Number(i64),
    /// `name`, `name(args)`, `receiver.name` or `receiver.name(args)`.
    Word {
        receiver: Option<Box<Expression<'a>>>,
        name: &'a str,
        args: Vec<Expression<'a>>,
    },
    /// `set[condition]`.
    Filter(Box<[Expression<'a>; 2]>),
    /// `name: body`, which names the member that `body` is read for.
    Named(&'a str, Box<Expression<'a>>),
    Not(Box<Expression<'a>>),
    Binary(&'a str, Box<[Expression<'a>; 2]>),
}

pub(crate) struct SyntaxError {
    pub at: Range<usize>,
    pub message: String,
}

type Parsed<'a> = Result<Expression<'a>, SyntaxError>;

/// The binary operators, from the loosest to the tightest. `not` binds between `and` and the
/// comparisons.
const OPERATORS: [&[&str]; 5] =
    [&["or"], &["and"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: usize = 2;

/// Operators of other languages, each with what to write.
const FOREIGN: [(&str, &str); 10] = [
    ("=", "to compare, write `==`"),
    ("&&", "write `and` in place of `&&`"),
    ("&", "write `and` in place of `&`"),
    ("||", "write `or` in place of `||`"),
    ("|", "write `or` in place of `|`"),
    ("!", "write `not` in place of `!`"),
    ("<>", "write `!=` in place of `<>`"),
    ("~=", "write `!=` in place of `~=`"),
    ("=>", "write `>=` in place of `=>`"),
    ("=<", "write `<=` in place of `=<`"),
];

pub(crate) fn parse(text: &str) -> Parsed<'_> {
    let mut parser = Parser { text, token: 0..0, depth: 0 };
    if text.len() > MAX_EXPRESSION_BYTES {
        return Err(
            parser.fault(&format!("an expression may have {MAX_EXPRESSION_BYTES} bytes at most"))
        );
    }
    parser.advance();
    let expression = parser.per_member()?;
    match parser.peek() {
        "" => Ok(expression),
        _ => Err(parser.unexpected("expected an operator or the end here")),
    }
}

struct Parser<'a> {
    text: &'a str,
    token: Range<usize>,
    depth: usize,
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        &self.text[self.token.clone()]
    }

    /// Moves to the next token, and returns the span of the one that it leaves.
    fn advance(&mut self) -> Range<usize> {
        let rest = self.text[self.token.end..].trim_start();
        let start = self.text.len() - rest.len();
        let run = |fits: fn(char) -> bool| rest.find(|letter| !fits(letter)).unwrap_or(rest.len());
        let length = match rest.chars().next() {
            None => 0,
            Some('0'..='9') => run(|letter| letter.is_ascii_digit() || letter == '.'),
            Some(letter) if is_in_name(letter) => run(is_in_name),
            Some(_)
                if FOREIGN.iter().any(|(pair, _)| pair.len() == 2 && rest.starts_with(pair)) =>
            {
                2
            }
            Some('=' | '!' | '<' | '>') if rest[1..].starts_with('=') => 2,
            Some(letter) => letter.len_utf8(),
        };
        std::mem::replace(&mut self.token, start..start + length)
    }

    fn take(&mut self, token: &str) -> Option<Range<usize>> {
        (self.peek() == token).then(|| self.advance())
    }

    fn expect(&mut self, token: &str) -> Result<(), SyntaxError> {
        self.take(token)
            .map(drop)
            .ok_or_else(|| self.unexpected(&format!("expected `{token}` here")))
    }

    fn fault(&self, message: &str) -> SyntaxError {
        SyntaxError { at: self.token.clone(), message: with_look_alike(message, self.peek()) }
    }

    /// The fault of a token that cannot stand here.
    fn unexpected(&self, message: &str) -> SyntaxError {
        let foreign = FOREIGN.iter().find(|(operator, _)| *operator == self.peek());
        self.fault(foreign.map_or(message, |(_, hint)| hint))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        self.depth += 1;
        let parsed = if self.depth < MAX_DEPTH {
            parse(self)
        } else {
            Err(self.fault("this nests too deeply"))
        };
        self.depth -= 1;
        parsed
    }

    /// An expression that may start by naming its member.
    fn per_member(&mut self) -> Parsed<'a> {
        let name = self.peek();
        let has_colon = self.text[self.token.end..].trim_start().starts_with(':');
        if !(has_colon && name.starts_with(is_in_name)) {
            return self.binary(0);
        }
        let at = self.advance();
        self.advance();
        Ok(Expression { at, form: Form::Named(name, Box::new(self.binary(0)?)) })
    }

    fn binary(&mut self, level: usize) -> Parsed<'a> {
        let Some(operators) = OPERATORS.get(level) else { return self.postfix() };
        if level == COMPARISONS
            && let Some(at) = self.take("not")
        {
            let operand = self.nested(|parser| parser.binary(level))?;
            return Ok(Expression { at, form: Form::Not(Box::new(operand)) });
        }
        let mut left = self.binary(level + 1)?;
        while operators.contains(&self.peek()) {
            let (operator, at) = (self.peek(), self.advance());
            left = Expression {
                at,
                form: Form::Binary(operator, Box::new([left, self.binary(level + 1)?])),
            };
            if level == COMPARISONS && operators.contains(&self.peek()) {
                return Err(self.fault("comparisons do not chain; join them with `and`"));
            }
        }
        Ok(left)
    }

    fn postfix(&mut self) -> Parsed<'a> {
        let mut left = self.primary()?;
        loop {
            if self.take(".").is_some() {
                left = self.word(Some(Box::new(left)))?;
            } else if let Some(at) = self.take("[") {
                let condition = self.nested(Self::per_member)?;
                self.expect("]")?;
                left = Expression { at, form: Form::Filter(Box::new([left, condition])) };
            } else {
                return Ok(left);
            }
        }
    }

    fn primary(&mut self) -> Parsed<'a> {
        if let Some(at) = self.take("-") {
            let operand = self.nested(Self::postfix)?;
            let zero = Expression { at: at.clone(), form: Form::Number(0) };
            let form = match operand.form {
                Form::Number(number) => Form::Number(-number),
                _ => Form::Binary("-", Box::new([zero, operand])),
            };
            Ok(Expression { at, form })
        } else if self.take("(").is_some() {
            let inner = self.nested(|parser| parser.binary(0))?;
            self.expect(")").map(|()| inner)
        } else if self.peek().starts_with(|letter: char| letter.is_ascii_digit()) {
            let number =
                thousandths(self.peek()).map_err(|fault| self.fault(&fault.to_string()))?;
            Ok(Expression { at: self.advance(), form: Form::Number(number) })
        } else {
            self.word(None)
        }
    }

    fn word(&mut self, receiver: Option<Box<Expression<'a>>>) -> Parsed<'a> {
        let name = self.peek();
        if !name.starts_with(is_in_name) {
            return Err(self.unexpected("expected a name or a number here"));
        }
        let (at, mut args) = (self.advance(), Vec::new());
        if self.take("(").is_some() {
            while self.take(")").is_none() {
                if !args.is_empty() && self.take(",").is_none() {
                    return Err(self.unexpected("expected `,` or `)` here"));
                }
                args.push(self.nested(Self::per_member)?);
            }
        }
        Ok(Expression { at, form: Form::Word { receiver, name, args } })
    }
}
