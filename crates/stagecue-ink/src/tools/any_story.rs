//! A loaded story, behind the trait that tools use.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use stagecue::{Director, Play, Run};
use stagecue_story::{
    AnyStory, Outline, Owner, PlaceId, Probe, Purpose, ReloadError, Report, SetError, Source,
    Variable, VariableId,
};

use super::chart::What;
use super::outline::outline;
use crate::export::Program;
use crate::machine::Val;
use crate::{Story, Value, Variables};

impl<G: 'static> AnyStory<G> for Story<G> {
    fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        Self::register(self, director)
    }

    fn start(&self, entry: Option<&str>) -> Play {
        Play::named(self.name(), entry.map_or_else(|| json!({}), |knot| json!({ "knot": knot })))
    }

    fn start_at(&self, place: PlaceId) -> Option<Play> {
        let program = &self.script().program;
        let What::Section(section) = self.chart().spots.get(place.index())?.what else {
            return None;
        };
        let path = Some(program.path(section)).filter(|path| !path.is_empty());
        (program.parameters(section) == 0).then(|| self.start(path.as_deref()))
    }

    fn paths(&self) -> Vec<String> {
        Vec::new()
    }

    fn warnings(&self) -> &Report {
        static NONE: LazyLock<Report> = LazyLock::new(Report::default);
        &NONE
    }

    fn outline(&self) -> Outline {
        let program = &self.script().program;
        outline(program, self.chart(), &Source::new(self.name(), program.source()))
    }

    fn variables(&self, director: &Director<G>) -> Vec<Variable> {
        let Ok(variables) = director.states().get::<Variables>() else { return Vec::new() };
        let listed =
            |name: &str| Some(Variable::new(name.into(), to_json(variables.get(self, name)?)));
        Self::variables(self).filter_map(listed).collect()
    }

    fn set_variable(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: Json,
    ) -> Result<(), SetError> {
        let (program, unknown) = (&self.script().program, || SetError::Unknown(variable.clone()));
        let global = program.global(&variable.name).filter(|_| variable.owner == Owner::Story);
        let global = global.ok_or_else(unknown)?;
        let variables = director.states_mut().get_mut::<Variables>().map_err(|_| unknown())?;
        let (first, now) = (&self.script().first.globals[global], variables.global(self, global));
        let value = fit(&to, &now, program).or_else(|| fit(&to, first, program));
        let unfit = || SetError::Unfit { variable: variable.clone(), wanted: wanted(&now).into() };
        variables.set_global(self, global, value.ok_or_else(unfit)?);
        Ok(())
    }

    /// It was given as text, so there is nothing to read again.
    fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        let runs = director.save().and_then(|save| director.load(&save));
        runs.inspect(|_| self.socket().detach()).map_err(ReloadError::Refused)
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        self.socket().attach(purpose)
    }
}

fn to_json(value: Value) -> Json {
    match value {
        // Widened as it stands, 0.1 would show as 0.10000000149011612.
        Value::Float(value) => value.to_string().parse::<f64>().unwrap_or(value.into()).into(),
        value => json!(value),
    }
}

/// ink's variables have no types, but a tool's typing slip should not give one another kind of value.
fn fit(json: &Json, like: &Val, program: &Program) -> Option<Val> {
    let value = match (like, json) {
        (Val::Target(_) | Val::LostTarget(_), Json::String(path)) => {
            let container = program.find_container(path.trim_start_matches("->").trim())?;
            return Some(Val::Target(program.containers[container].enter));
        }
        (Val::List(_), Json::String(names)) => {
            let names = names.trim_matches(['(', ')']).split(',').map(str::trim);
            Value::List(names.filter(|name| !name.is_empty()).map(str::to_owned).collect())
        }
        (Val::Float(_), Json::Number(number)) => Value::Float(number.as_f64()? as f32),
        // Some exporters write 2.0 as 2, and older ones write `true` as 1.
        (Val::Int(_), Json::Number(number)) if !number.is_f64() => {
            Value::Int(number.as_i64()?.try_into().ok()?)
        }
        (Val::Int(_), Json::Number(_) | Json::Bool(_))
        | (Val::Bool(_), Json::Bool(_))
        | (Val::String(_), Json::String(_))
        | (Val::List(_), Json::Array(_))
        | (Val::Void, _) => serde_json::from_value(json.clone()).ok()?,
        _ => return None,
    };
    value.to_val(program).ok()
}

fn wanted(like: &Val) -> &'static str {
    match like {
        Val::Int(_) | Val::Float(_) => "a number that fits in 32 bits",
        Val::List(_) => "items of the story's lists, such as `rope, lamp`",
        Val::Target(_) | Val::LostTarget(_) => "the name of a knot or a stitch",
        Val::Void => "an ink value",
        other => other.kind(),
    }
}
