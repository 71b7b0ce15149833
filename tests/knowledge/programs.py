"""Generated programs with variables, and their grounded conclusions according to clingo."""

from dataclasses import dataclass
from itertools import chain

import clingo

ARITY = {"p": 1, "q": 1, "r": 2, "s": 2, "t": 0}
OPTIONS, NUMBERS = ["a", "b"], ["1", "2", "3"]


@dataclass
class Statement:
    """A premise or a rule. A literal is (sign, predicate, arguments)."""

    conclusion: tuple
    conditions: tuple = ()
    comparisons: tuple = ()
    exceptions: tuple = ()
    strict: bool = False
    needs_option: bool = False
    undercuts: "Statement | None" = None

    def __str__(self):
        head = f"~({self.undercuts})" if self.undercuts else text(self.conclusion)
        body = ["?v"] * self.needs_option + [*map(text, self.conditions), *self.comparisons]
        unless = "".join(f" unless {text(exception)}" for exception in self.exceptions)
        return (
            f"{' & '.join(body)} {'->' if self.strict else '=>'} {head}{unless}" if body else head
        )


def text(literal):
    sign, predicate, arguments = literal
    return sign + predicate + (f"({', '.join(arguments)})" if arguments else "")


def program(random, strict=0.1, contradictions=True):
    """The first argument of r and s is an option's name, and every other argument a number."""

    def literal(names, numbers, negative=0.2):
        predicate = random.choice(sorted(ARITY))
        arguments = [random.choice(names), random.choice(numbers)][2 - ARITY[predicate] :]
        return "~" * (random.random() < negative), predicate, tuple(arguments)

    facts = {}
    for _ in range(random.randint(4, 12)):
        fact = literal(OPTIONS, NUMBERS)
        facts[fact if contradictions else fact[1:]] = Statement(fact)
    rules = []
    for _ in range(random.randint(3, 10)):
        pools = ["?v", "?v", "?w", "a"], ["?x", "?x", "?y", "2"]
        conditions = [literal(*pools) for _ in range(random.choice([1, 1, 2, 2, 3]))]
        needs_option = random.random() < 0.5
        bound = {*chain.from_iterable(c[2] for c in conditions), *["?v"] * needs_option}
        names = sorted(bound & {"?v", "?w"}) or OPTIONS
        numbers = sorted(bound & {"?x", "?y"})
        rule = Statement(literal(names, numbers or NUMBERS, 0.35), conditions)
        rule.needs_option = needs_option
        if numbers and random.random() < 0.5:
            sides = [*numbers, "2", f"{numbers[0]} + 1", f"2 * {numbers[-1]} - 3"]
            sign = random.choice(["<", "<=", ">", ">=", "=", "!="])
            rule.comparisons = [f"{numbers[0]} {sign} {random.choice(sides)}"]
        roll = random.random()
        if roll < 0.25:
            rule.exceptions = [literal(names, numbers or NUMBERS)]
        elif roll < 0.25 + strict:
            rule.strict = True
        elif roll < 0.5 and rules and not (target := random.choice(rules)).strict:
            rule.undercuts = target
        elif roll < 0.6 and numbers and rule.conclusion[2]:
            sign, predicate, arguments = rule.conclusion
            rule.conclusion = sign, predicate, (*arguments[:-1], f"{numbers[0]} + 1")
            rule.comparisons = [*rule.comparisons, f"{numbers[0]} < 4"]
        rules.append(rule)
    return [*facts.values(), *rules]


def clingo_statuses(statements, option, name_of):
    """The justified claims and the tenable ones, by the alternating fixpoint.

    `name_of` gives equal rules one name. At each step `up` holds what has an argument that no
    justified claim attacks, and `low` what has one that no tenable claim attacks.
    """

    def term(literal):
        sign, predicate, arguments = literal
        atom = variables(text(("", predicate, arguments)))
        return f"neg({atom})" if sign else atom

    def variables(source):
        return source.replace("?v", "V").replace("?w", "W").replace("?x", "X").replace("?y", "Y")

    names = {}

    def cut(statement):
        return f"cut({names.setdefault(name_of(str(statement)), len(names))})"

    lines = ["step(0..30)."]
    for statement in statements:
        sign, *atom = statement.conclusion
        head = cut(statement.undercuts) if statement.undercuts else term(statement.conclusion)
        defeaters = [] if statement.undercuts else [term(("" if sign else "~", *atom))]
        if statement.conditions:
            defeaters += [cut(statement), *map(term, statement.exceptions)]
        for held, against in (("up", "low({}, T - 1)"), ("low", "up({}, T)")):
            body = ["step(T)", *(f"{held}({term(c)}, T)" for c in statement.conditions)]
            body += map(variables, statement.comparisons)
            body += [f"V = {option}" if option else "V = 1..0"] * statement.needs_option
            body += [] if statement.strict else [f"not {against.format(d)}" for d in defeaters]
            lines.append(f"{held}({head}, T) :- {', '.join(body)}.")
    lines.append("#show. #show justified(C) : low(C, 30). #show tenable(C) : up(C, 30).")
    control = clingo.Control(["--warn=none"])
    control.add("base", [], "\n".join(lines))
    control.ground([("base", [])])
    found = {"justified": set(), "tenable": set()}
    with control.solve(yield_=True) as models:
        for symbol in next(iter(models)).symbols(shown=True):
            (claim,) = symbol.arguments
            written = f"~{claim.arguments[0]}" if claim.name == "neg" else str(claim)
            if claim.name != "cut":
                found[symbol.name].add(written.replace(",", ", "))
    return found["justified"], found["tenable"]
