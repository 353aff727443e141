//! The functions that every snippet may call, and the types that they take and give.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Checker;
use super::expression::swizzle;
use super::value::{Value, common_base, common_components};
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::Outcome;
use crate::shader::snippet::habits;
use crate::shader::snippet::read::Token;
use crate::tree::easing::{EASINGS, Easing};
use crate::tree::{BOOL, Base, FLOAT, Op, Subject, Ty, UINT, floats};

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Floats in, as many components out.
    Componentwise,
    /// The same, but integers stay integers.
    AnyBase,
    /// Integers only.
    Integral,
    /// The same as `Componentwise`, where there are neighbouring pixels.
    Derivative,
    /// Vectors in, a vector out.
    Direction,
    /// Floats in, one number out.
    Measure,
    Comparison,
    Logic,
    Matrix,
    /// The bits of one base as another.
    Bits(Base, Base),
    /// Up to so many components in, one number out.
    Field(usize),
    /// Floats of these sizes in, a vec3 out.
    Fixed(&'static [usize]),
    /// Floats in, as many bools out.
    Test,
    /// So many floats into the bits of a uint, and back.
    Pack(usize),
    Unpack(usize),
    Easing,
    Other,
    /// Takes a name in quotes; checked in `call`.
    Scene(Subject),
}

/// Names between spaces; the ways to call them, between `|`; their rule.
const FUNCTIONS: &[(&str, &str, Rule)] = &[
    (
        "sin cos tan asin acos sinh cosh tanh asinh acosh atanh radians degrees exp exp2 log log2 sqrt inversesqrt \
         floor ceil round roundEven trunc fract",
        "x",
        Rule::Componentwise,
    ),
    ("atan", "y, x|x", Rule::Componentwise),
    ("mod", "x, y", Rule::Componentwise),
    ("step", "edge, x", Rule::Componentwise),
    ("mix", "a, b, fraction", Rule::Componentwise),
    ("fma", "a, b, c", Rule::Componentwise),
    ("abs sign", "x", Rule::AnyBase),
    ("min max", "a, b", Rule::AnyBase),
    ("clamp", "x, low, high", Rule::AnyBase),
    ("pow", "x, exponent", Rule::Componentwise),
    ("smoothstep", "low, high, x", Rule::Componentwise),
    ("normalize", "v", Rule::Direction),
    ("reflect", "v, normal", Rule::Direction),
    ("refract", "v, normal, ratio", Rule::Direction),
    ("faceforward", "normal, v, reference", Rule::Direction),
    ("length", "v", Rule::Measure),
    ("distance dot", "a, b", Rule::Measure),
    ("lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "a, b", Rule::Comparison),
    ("any all not", "flags", Rule::Logic),
    ("transpose determinant", "matrix", Rule::Matrix),
    ("matrixCompMult outerProduct", "a, b", Rule::Matrix),
    ("packSnorm2x16 packUnorm2x16 packHalf2x16", "v", Rule::Pack(2)),
    ("packSnorm4x8 packUnorm4x8", "v", Rule::Pack(4)),
    ("unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16", "bits", Rule::Unpack(2)),
    ("unpackSnorm4x8 unpackUnorm4x8", "bits", Rule::Unpack(4)),
    ("bitCount bitfieldReverse findLSB findMSB", "bits", Rule::Integral),
    ("dFdx dFdy fwidth", "x", Rule::Derivative),
    ("floatBitsToInt", "x", Rule::Bits(Base::Float, Base::Int)),
    ("floatBitsToUint", "x", Rule::Bits(Base::Float, Base::Uint)),
    ("intBitsToFloat", "bits", Rule::Bits(Base::Int, Base::Float)),
    ("uintBitsToFloat", "bits", Rule::Bits(Base::Uint, Base::Float)),
    ("isnan isinf", "x", Rule::Test),
    ("cross", "a, b", Rule::Fixed(&[3, 3])),
    ("rand", "|x", Rule::Field(3)),
    ("noise", "x", Rule::Field(4)),
    ("curl", "v", Rule::Fixed(&[3])),
    ("hsv", "h, s, v", Rule::Fixed(&[1, 1, 1])),
    ("other", "id", Rule::Other),
    ("node_position", "\"node\"", Rule::Scene(Subject::Node)),
    ("sample", "\"image\", uv", Rule::Scene(Subject::Image)),
    ("since", "\"event\"", Rule::Scene(Subject::Event)),
];

/// About how many operations a noise or a read of a picture is, and a curl.
pub const NOISE_WEIGHT: usize = 100;
const CURL_WEIGHT: usize = 400;

/// What `other` gives.
static OTHER: LazyLock<Ty> = LazyLock::new(|| {
    let fields = [("position", floats(3)), ("velocity", floats(3)), ("alive", BOOL)];
    Ty::record("particle", fields.map(|(name, ty)| (name.into(), ty)).into())
});

#[derive(Clone)]
pub struct Builtin {
    name: &'static str,
    /// Its lists of parameters.
    pub ways: Vec<&'static str>,
    pub rule: Rule,
}

fn all() -> impl Iterator<Item = (&'static str, &'static str, Rule)> {
    let listed =
        FUNCTIONS.iter().flat_map(|(names, ways, rule)| names.split(' ').map(move |name| (name, *ways, *rule)));
    listed.chain(EASINGS.iter().map(|(name, _)| (name.as_str(), "x", Rule::Easing)))
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    all().map(|(name, ..)| -> &'a str { name })
}

pub fn find(name: &str) -> Option<Builtin> {
    static BY_NAME: LazyLock<HashMap<&str, Builtin>> = LazyLock::new(|| {
        all().map(|(name, ways, rule)| (name, Builtin { name, ways: ways.split('|').collect(), rule })).collect()
    });
    BY_NAME.get(name).cloned()
}

impl Checker<'_> {
    /// The count of arguments is known to be right.
    pub(super) fn builtin(
        &mut self,
        token: &Token,
        builtin: &Builtin,
        mut given: Vec<Value>,
        at: &At,
    ) -> Outcome<Value> {
        let Builtin { name, rule, .. } = *builtin;
        if given.is_empty() {
            self.needs.randoms += 1;
            return Ok(Value::of(Op::Random(self.needs.randoms - 1), FLOAT, [], at));
        }
        if matches!(rule, Rule::Other | Rule::Derivative) {
            self.needs.restricted.push(token.clone());
        }
        let is_geometric = rule == Rule::Direction || name == "dot";
        if at.is_in_file() && is_geometric && given.iter().all(|value| value.ty.cells() == 1) {
            return self.on_numbers(token, builtin, given, at);
        }
        if at.is_in_file() && rule == Rule::AnyBase && given.iter().all(|value| value.loose) {
            given = given.into_iter().map(|value| value.cast(Base::Int)).collect();
        }
        let (parameters, result) = signature(name, rule, &given)?;
        let arguments: Vec<Value> =
            given.into_iter().zip(&parameters).map(|(value, ty)| value.fit(ty)).collect::<Outcome<_>>()?;
        let weight = match name {
            "noise" => NOISE_WEIGHT,
            "curl" => CURL_WEIGHT,
            "rand" | "hsv" | "pow" | "mod" | "smoothstep" => 10,
            _ => 0,
        };
        self.spend(weight, at)?;
        let constants: Option<Vec<f64>> = arguments.iter().map(|argument| argument.constant).collect();
        let constant = constants.and_then(|constants| fold(name, &constants));
        Ok(match Easing::named(name).filter(|_| rule == Rule::Easing) {
            Some(easing) => Value::new(easing.of(arguments[0].expr.clone()), at),
            None => Value { constant, ..Value::of(Op::Builtin(name), result, arguments, at) },
        })
    }

    /// GLSL's geometric functions take numbers too, which here lie along the x axis.
    fn on_numbers(&mut self, token: &Token, builtin: &Builtin, given: Vec<Value>, at: &At) -> Outcome<Value> {
        let along_x = |(index, value): (usize, Value)| match (builtin.name, index) {
            ("refract", 2) => Ok(value),
            _ => Ok(Value::of(
                Op::Construct,
                floats(2),
                [value.fit(&FLOAT)?, Value::of(Op::Literal(0.0), FLOAT, [], at)],
                at,
            )),
        };
        let result =
            self.builtin(token, builtin, given.into_iter().enumerate().map(along_x).collect::<Outcome<_>>()?, at)?;
        Ok(if result.ty == FLOAT { result } else { swizzle(result, vec![0], at) })
    }
}

/// The functions that people size their arrays with.
fn fold(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("sqrt", [x]) => x.sqrt(),
        ("min", [a, b]) => a.min(*b),
        ("max", [a, b]) => a.max(*b),
        ("pow", [a, b]) => a.powf(*b),
        _ => return None,
    })
}

/// The types that the arguments must be fitted to, and the result's.
fn signature(name: &str, rule: Rule, given: &[Value]) -> Outcome<(Vec<Ty>, Ty)> {
    let first = &given[0];
    let all = |ty: Ty| vec![ty; given.len()];
    let vector_components = |values| match common_components(values)? {
        1 => Err(first.refuse("a vector").hint(habits::VECTOR)),
        components => Ok(components),
    };
    Ok(match rule {
        Rule::Componentwise
            if name == "mix" && given[2].ty.components().is_some_and(|(base, _)| base == Base::Bool) =>
        {
            let ty = Ty::Components(common_base(&given[..2]), common_components(&given[..2])?);
            (vec![ty.clone(), ty.clone(), Ty::Components(Base::Bool, ty.cells())], ty)
        }
        Rule::Componentwise | Rule::Derivative | Rule::AnyBase => {
            let base = if rule == Rule::AnyBase { common_base(given) } else { Base::Float };
            let ty = Ty::Components(
                if name == "sign" && base == Base::Uint { Base::Float } else { base },
                common_components(given)?,
            );
            (all(ty.clone()), ty)
        }
        Rule::Direction if name == "refract" => {
            let ty = floats(vector_components(&given[..2])?);
            (vec![ty.clone(), ty.clone(), FLOAT], ty)
        }
        Rule::Direction => (all(floats(vector_components(given)?)), floats(vector_components(given)?)),
        Rule::Measure if name == "dot" => (all(floats(vector_components(given)?)), FLOAT),
        Rule::Measure => (all(floats(common_components(given)?)), FLOAT),
        Rule::Comparison
            if name.ends_with("qual")
                && !name.contains("Than")
                && matches!(first.ty, Ty::Components(Base::Bool, 2..)) =>
        {
            (all(first.ty.clone()), first.ty.clone())
        }
        Rule::Comparison => {
            let components = vector_components(given)?;
            (all(Ty::Components(common_base(given), components)), Ty::Components(Base::Bool, components))
        }
        Rule::Logic => match first.ty {
            Ty::Components(Base::Bool, 2..) => {
                (all(first.ty.clone()), if name == "not" { first.ty.clone() } else { BOOL })
            }
            _ => return Err(first.refuse("a bvec").hint("make one with `lessThan(a, b)`; turn a condition with `!`")),
        },
        Rule::Matrix if name == "outerProduct" => {
            let (rows, columns) = (vector_components(&given[..1])?, vector_components(&given[1..])?);
            (vec![floats(rows), floats(columns)], Ty::Matrix(columns, rows))
        }
        Rule::Matrix => match (name, &first.ty) {
            ("matrixCompMult", Ty::Matrix(..)) => (all(first.ty.clone()), first.ty.clone()),
            ("transpose", Ty::Matrix(columns, rows)) => (all(first.ty.clone()), Ty::Matrix(*rows, *columns)),
            (_, Ty::Matrix(columns, rows)) if columns == rows => (all(first.ty.clone()), FLOAT),
            _ => return Err(first.refuse("a square matrix").hint("make one with `mat2(…)` or `mat3(…)`")),
        },
        Rule::Bits(from, to) => {
            (all(Ty::Components(from, common_components(given)?)), Ty::Components(to, common_components(given)?))
        }
        Rule::Field(most) => (all(floats(common_components(given)?.min(most))), FLOAT),
        Rule::Fixed(sizes) => (sizes.iter().copied().map(floats).collect(), floats(3)),
        Rule::Test => (all(floats(common_components(given)?)), Ty::Components(Base::Bool, common_components(given)?)),
        Rule::Integral => {
            let base = if first.ty.base() == Base::Uint { Base::Uint } else { Base::Int };
            let of = |base| Ok(Ty::Components(base, common_components(given)?));
            (all(of(base)?), of(if name == "bitfieldReverse" { base } else { Base::Int })?)
        }
        Rule::Pack(count) => (all(floats(count)), UINT),
        Rule::Unpack(count) => (all(UINT), floats(count)),
        Rule::Other => (all(FLOAT), OTHER.clone()),
        Rule::Easing | Rule::Scene(_) => (all(FLOAT), FLOAT),
    })
}

/// Each name, with the parameters of the first way to call it.
pub fn builtin_functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    let named = |(names, ways, _): &(&'static str, &'static str, Rule)| {
        let first = ways.split('|').next().unwrap_or_default();
        names.split_whitespace().map(move |name| (name, first))
    };
    FUNCTIONS.iter().flat_map(named).chain(EASINGS.iter().map(|(name, _)| (name.as_str(), "x")))
}
