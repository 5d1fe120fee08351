//! Sets of overloads, and the choice among them.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::cost::Cost;
use super::rank::Rank;
use super::scope::{Entity, Position, Scope, Sort};
use super::shortlist::Index;
use crate::base::arena::Handle;
use crate::base::diagnostic::Report;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::items::function::{Parameter, same_parameters};
use crate::front::check::templates::{Argument, Template};
use crate::front::check::{Checker, codes, counted};
use crate::front::syntax::Path;
use crate::model::tree::build::{Node, Nodes};
use crate::model::tree::{Function, LocalKind};
use crate::model::types::{Type, TypeKind};

/// The functions of one name in one scope.
#[derive(Debug)]
pub(crate) struct Overloads {
    pub scope: Handle<Scope>,
    pub members: Candidates,
    /// One for each member, in order.
    positions: SmallVec<[Position; 2]>,
    /// Only a large set has one.
    pub(super) index: Option<Box<Index>>,
    /// Templates that only give bodies to members, from outside the scope.
    pub definitions: Vec<Handle<Template>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Function(Handle<Function>),
    Template(Handle<Template>),
}

pub(crate) type Candidates = SmallVec<[Overload; 2]>;

impl Overload {
    pub fn function(&self) -> Option<Handle<Function>> {
        match self {
            Self::Function(function) => Some(*function),
            Self::Template(_) => None,
        }
    }
}

impl Overloads {
    pub fn before(&self, horizon: Position) -> &[Overload] {
        &self.members[..self
            .positions
            .partition_point(|&position| position < horizon)]
    }

    pub fn functions(&self) -> impl Iterator<Item = Handle<Function>> {
        self.members.iter().filter_map(Overload::function)
    }

    pub fn templates(&self) -> impl Iterator<Item = Handle<Template>> {
        self.members.iter().filter_map(|member| match member {
            Overload::Template(template) => Some(*template),
            Overload::Function(_) => None,
        })
    }
}

/// A call whose function is still to be chosen.
#[derive(Clone, Copy)]
pub(crate) struct Call<'c> {
    pub name: Symbol,
    /// `None` if the name has no angle brackets.
    pub template_arguments: Option<&'c [Argument]>,
    /// None of them is poison.
    pub arguments: &'c [Node],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub function: Handle<Function>,
    pub cost: Cost,
    rank: Rank,
    /// Why DXC would refuse the call.
    pub not_in_dxc: Option<&'static str>,
    /// Another function that fits as well.
    pub rival: Option<Handle<Function>>,
    /// Decides between equal costs: a plain function beats a template, and a specific template a
    /// general one.
    specificity: u32,
}

/// The candidates that one error lists.
const LISTED_CANDIDATES: usize = 8;

impl Checker<'_> {
    /// The set that `scope` itself declares under the last name of `path`. It is made if need be.
    pub fn overloads_in(&mut self, scope: Handle<Scope>, path: &Path) -> Handle<Overloads> {
        let own = self.scopes.own(scope, path.name, Sort::Value);
        if let Some(Entity::Functions(overloads)) = own.map(|binding| binding.entity) {
            return overloads;
        }
        let overloads = self.functions.overloads.push(Overloads {
            scope,
            members: Candidates::new(),
            positions: SmallVec::new(),
            index: None,
            definitions: Vec::new(),
        });
        let entity = Entity::Functions(overloads);
        self.within(scope, |this| {
            this.declare(path.name, path.span, Sort::Value, entity)
        });
        overloads
    }

    pub fn add_overload(&mut self, set: Handle<Overloads>, member: Overload) {
        let overloads = &mut self.functions.overloads[set];
        overloads.members.push(member);
        overloads
            .positions
            .push(self.scopes.position_in(overloads.scope));
        self.index_overloads(set);
    }

    pub fn import_overloads(&mut self, used: Handle<Overloads>, path: &Path) {
        let own = self.overloads_in(self.scope, path);
        let known = self.functions.overloads[own].members.clone();
        for member in Candidates::from(self.functions.overloads[used].before(self.horizon())) {
            if !known.contains(&member) {
                self.add_overload(own, member);
            }
        }
    }

    /// DXC's choice, or where it has none, the function that costs least.
    pub fn choose(&mut self, candidates: &[Overload], call: Call) -> Option<Choice> {
        let fitting: SmallVec<[Choice; 4]> = candidates
            .iter()
            .filter_map(|&each| self.fit(each, call))
            .collect();
        if let [only] = fitting[..] {
            return Some(only);
        }
        // A template and its prototype, or a method and its `const` twin, are not rivals.
        let are_alike = |first: &Choice, second: &Choice| {
            let [left, right] =
                [first, second].map(|each| &self.functions[each.function].parameters);
            first.specificity == second.specificity && same_parameters(left, right)
        };
        let best = *fitting.iter().min_by_key(|each| each.rank)?;
        let is_tied = fitting
            .iter()
            .any(|each| each.rank == best.rank && !are_alike(&best, each));
        if !is_tied && best.rank < Rank::NOT_IN_DXC && !self.is_lenient() {
            return Some(best);
        }
        let order = |choice: &Choice| (choice.cost, Reverse(choice.specificity));
        let cheapest = *fitting.iter().min_by_key(|each| order(each))?;
        let rival = fitting
            .iter()
            .rfind(|each| order(each) == order(&cheapest) && !are_alike(&cheapest, each));
        Some(Choice {
            rival: rival.map(|rival| rival.function),
            not_in_dxc: cheapest
                .not_in_dxc
                .or(Some("DXC finds this call ambiguous")),
            ..cheapest
        })
    }

    fn fit(&mut self, candidate: Overload, call: Call) -> Option<Choice> {
        let (function, specificity, not_in_dxc) = match candidate {
            Overload::Function(_) if call.template_arguments.is_some() => return None,
            Overload::Function(function) => (function, u32::MAX, None),
            Overload::Template(template) => {
                let (function, deduction) = self.instance_for_call(template, call).ok()?;
                (function, deduction.specificity, deduction.not_in_dxc)
            }
        };
        let (cost, rank) = self.call_cost(function, call.arguments).ok()?;
        let is_converted = rank >= Rank::NOT_IN_DXC;
        let not_in_dxc =
            not_in_dxc.or(is_converted.then_some("DXC cannot convert an argument of this call"));
        Some(Choice {
            function,
            cost,
            rank: if not_in_dxc.is_some() {
                Rank::NOT_IN_DXC
            } else {
                rank
            },
            not_in_dxc,
            rival: None,
            specificity,
        })
    }

    /// The error is the index of the first argument that does not fit, or `None` if their number
    /// is wrong.
    pub(super) fn call_cost(
        &self,
        function: Handle<Function>,
        arguments: &[Node],
    ) -> Result<(Cost, Rank), Option<usize>> {
        let parameters = &self.functions[function].parameters;
        let omitted = parameters.get(arguments.len()..).ok_or(None)?;
        if omitted.iter().any(|parameter| parameter.default.is_none()) {
            return Err(None);
        }
        let mut total = (Cost::NONE, Rank::EXACT);
        for (index, (parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let cost = self.argument_cost(parameter, argument).ok_or(Some(index))?;
            total = (
                total.0 + cost,
                total.1 + self.argument_rank(parameter, argument, cost),
            );
        }
        Ok(total)
    }

    fn argument_rank(&self, parameter: &Parameter, argument: Node, cost: Cost) -> Rank {
        let (own, wanted) = (self.ty(argument), parameter.ty);
        let is_derived = || own != wanted && self.base_path(own, wanted).is_some();
        match parameter.kind {
            _ if cost >= Cost::LAST_RESORT => Rank::NOT_IN_DXC,
            _ if parameter.is_written() && is_derived() => Rank::NOT_IN_DXC,
            LocalKind::Out => self.rank(wanted, own),
            LocalKind::InOut => self.rank(own, wanted) + self.rank(wanted, own),
            _ => self.rank(own, wanted),
        }
    }

    fn argument_cost(&self, parameter: &Parameter, argument: Node) -> Option<Cost> {
        let ty = self.ty(argument);
        if let (
            TypeKind::Array { element, .. },
            TypeKind::Array {
                element: wanted,
                length: None,
                ..
            },
        ) = (self.program.types[ty], self.program.types[parameter.ty])
        {
            return (element == wanted).then_some(Cost::NONE);
        }
        let inwards = || self.cost(ty, parameter.ty);
        // A derived struct is passed as its base, so nothing has to convert back.
        let outwards = || match self.base_path(ty, parameter.ty) {
            Some(_) => inwards(),
            None => self.cost(parameter.ty, ty),
        };
        // DXC converts even an `out` argument inwards, and repeats a scalar outwards only while it
        // converts it.
        let is_refused = || {
            let count = |ty| self.numeric(ty).map(|each| each.shape.count());
            let scalar = |ty| self.numeric(ty).map(|each| each.scalar);
            let is_repeated = count(ty) > count(parameter.ty) && scalar(ty) == scalar(parameter.ty);
            !self.is_lenient() && (is_repeated || inwards().is_none())
        };
        let penalty =
            || match self.unwritable_argument(self.written_place(argument, &mut Nodes::new())) {
                Some(_) => Cost::LAST_RESORT,
                None => Cost::NONE,
            };
        match parameter.kind {
            _ if parameter.ty == Type::ERROR => Some(Cost::NONE),
            _ if parameter.is_written() && is_refused() => None,
            LocalKind::Out => Some(outwards()? + penalty()),
            LocalKind::InOut => Some(inwards()?.max(outwards()?) + penalty()),
            _ => inwards().or_else(|| {
                self.conversion_method(ty, parameter.ty)
                    .map(|_| Cost::LAST_RESORT)
            }),
        }
    }

    #[cold]
    pub fn ambiguous(&self, choice: Choice, rival: Handle<Function>, call: Call) -> Report {
        let message = format!("the call of {} is ambiguous", self.show_call(call));
        let report = Report::error(codes::AMBIGUOUS_CALL, call.span, message);
        let label = |report: Report, function| {
            report.label(self.program.functions[function].span, "this one fits")
        };
        [choice.function, rival]
            .into_iter()
            .fold(report, label)
            .help("cast the arguments to choose one")
    }

    #[cold]
    pub fn no_overload(&mut self, candidates: &[Overload], call: Call) -> Report {
        if let [Overload::Function(only)] = *candidates
            && call.template_arguments.is_none()
        {
            return self.wrong_call(only, call);
        }
        let message = format!("no function fits the call {}", self.show_call(call));
        let mut report = Report::error(codes::NO_OVERLOAD, call.span, message);
        for &candidate in candidates.iter().take(LISTED_CANDIDATES) {
            let function = match candidate {
                Overload::Function(function) if call.template_arguments.is_some() => Err((
                    self.program.functions[function].span,
                    "is not a template".into(),
                )),
                Overload::Function(function) => Ok(function),
                Overload::Template(template) => match self.instance_for_call(template, call) {
                    Ok((function, _)) => Ok(function),
                    Err(reason) => Err((self.templates[template].span, reason)),
                },
            };
            let (span, reason) = function.map_or_else(
                |refusal| refusal,
                |function| {
                    (
                        self.program.functions[function].span,
                        self.refusal(function, call),
                    )
                },
            );
            report = report.label(span, format!("this one {reason}"));
        }
        match candidates.len().saturating_sub(LISTED_CANDIDATES) {
            0 => report,
            more => report.note(format!("there are {more} more")),
        }
    }

    fn wrong_call(&mut self, function: Handle<Function>, call: Call) -> Report {
        let Function { name, span, .. } = self.program.functions[function];
        let name = self.text(name).to_owned();
        match self.call_cost(function, call.arguments) {
            Err(Some(index)) => {
                let (argument, wanted) = (
                    call.arguments[index],
                    self.functions[function].parameters[index].ty,
                );
                let label = format!("`{name}` {}", self.refusal(function, call));
                self.mismatch(self.ty(argument), wanted, self.span(argument))
                    .label(span, label)
            }
            _ => {
                let message = format!(
                    "`{name}` {}, not {}",
                    self.refusal(function, call),
                    call.arguments.len()
                );
                Report::error(codes::NO_OVERLOAD, call.span, message).label(span, "declared here")
            }
        }
    }

    /// Why `function` does not fit, as a predicate.
    fn refusal(&self, function: Handle<Function>, call: Call) -> String {
        let parameters = &self.functions[function].parameters;
        if let Err(Some(index)) = self.call_cost(function, call.arguments) {
            let verb = if parameters[index].is_written() {
                "writes"
            } else {
                "takes"
            };
            return format!(
                "{verb} `{}` as argument {}",
                self.show(parameters[index].ty),
                index + 1
            );
        }
        let most = counted(parameters.len(), "argument");
        match parameters
            .iter()
            .position(|parameter| parameter.default.is_some())
        {
            Some(least) => format!("takes {least} to {most}"),
            None => format!("takes {most}"),
        }
    }

    fn show_call(&self, call: Call) -> String {
        let types: Vec<String> = call
            .arguments
            .iter()
            .map(|&node| self.show(self.ty(node)))
            .collect();
        format!("`{}({})`", self.text(call.name), types.join(", "))
    }

    /// The method `operator T()` that converts `from` to `to`.
    pub fn conversion_method(&self, from: Type, to: Type) -> Option<Handle<Function>> {
        let TypeKind::Struct(_) = self.program.types[from] else {
            return None;
        };
        let found = self
            .scopes
            .member(self.records.scope(from)?, Symbol::OPERATOR, Sort::Value)?;
        let Entity::Functions(overloads) = found.entity else {
            return None;
        };
        let mut methods = self.functions.overloads[overloads].functions();
        methods.find(|&method| {
            self.program.functions[method].result == to
                && self.functions[method].parameters.is_empty()
        })
    }
}
