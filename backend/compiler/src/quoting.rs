//! Writes expressions back as text, for messages about them.

use crate::syntax::{Expression, Form};

pub(crate) fn quoted(parsed: &Expression) -> String {
    let operand = |inner: &Expression| match inner.form {
        Form::Binary(..) | Form::Not(_) => format!("({})", quoted(inner)),
        _ => quoted(inner),
    };
    match &parsed.form {
        Form::Number(thousandths) => crate::number::written(*thousandths),
        Form::Named(name, body) => format!("{name}: {}", quoted(body)),
        Form::Not(inner) => format!("not {}", operand(inner)),
        Form::Filter(parts) => format!("{}[{}]", operand(&parts[0]), quoted(&parts[1])),
        Form::Binary(operator, sides) => {
            format!("{} {operator} {}", operand(&sides[0]), operand(&sides[1]))
        }
        Form::Word { receiver, name, args } => {
            let receiver = receiver.as_ref().map_or(String::new(), |it| operand(it) + ".");
            let args: Vec<_> = args.iter().map(quoted).collect();
            let args =
                if args.is_empty() { String::new() } else { format!("({})", args.join(", ")) };
            format!("{receiver}{name}{args}")
        }
    }
}
