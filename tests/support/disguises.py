"""Copies of a program with other names, comments, layout and order of functions."""

import ast
import builtins
import re
from random import Random

_JAVA_WORDS = set(
    re.findall(
        r"\w+",
        """abstract boolean break byte case catch char class continue default do double else enum
        extends false final finally float for if implements import instanceof int interface long
        new null package private protected public return short static super switch this throw
        throws true try var void while length String Math System out println""",
    )
)
_JAVA_PIECE = re.compile(
    r"""(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d\w*|\w+"""
)


def disguised(source, suffix, seed=0, padded=False):
    """If `padded`, it also has an idle statement after about every fifth."""
    return (_python if suffix == ".py" else _java)(source, Random(seed), 0.2 * padded)


def _python(source, rng, padding):
    tree, names = ast.parse(source), {}
    for node in list(ast.walk(tree)):
        for field in ("id", "arg", "name", "attr"):
            old = getattr(node, field, None)
            if isinstance(old, str) and not hasattr(builtins, old) and type(node) is not ast.alias:
                setattr(node, field, names.setdefault(old, f"n{rng.getrandbits(30)}"))
        if isinstance(body := getattr(node, "body", None), list):
            functions = [it for it in body if isinstance(it, ast.FunctionDef)]
            rng.shuffle(functions)
            node.body = [ast.Expr(ast.Constant("My own notes."))] if rng.random() < 0.2 else []
            for it in body:
                node.body.append(functions.pop() if isinstance(it, ast.FunctionDef) else it)
                if rng.random() < padding:
                    node.body += ast.parse(f"idle = {rng.randrange(1000)}").body
    lines = ast.unparse(tree).replace("    ", "  ").split("\n")
    return "\n".join(
        f"# Step {at}.\n\n{line}" if at % 7 == 0 else line for at, line in enumerate(lines)
    )


def _java(source, rng, padding):
    names = {}

    def changed(found):
        piece = found[0]
        if piece[0] in "/\"'":
            return {"/": " ", '"': '"text"', "'": "'c'"}[piece[0]]
        is_kept = piece in _JAVA_WORDS or piece[0].isdigit()
        return piece if is_kept else names.setdefault(piece, f"n{rng.getrandbits(30)}")

    head, _, body = _JAVA_PIECE.sub(changed, source).partition("{")
    members, depth, brackets = [""], 0, 0
    for letter in " ".join(body.rpartition("}")[0].split()):
        depth += (letter == "{") - (letter == "}")
        brackets += (letter == "(") - (letter == ")")
        members[-1] += {"{": "\n{ // Begin.\n", "}": "\n}\n"}.get(letter, letter)
        if letter == ";" and not brackets:
            members[-1] += f"\nidle({rng.randrange(1000)});\n" if rng.random() < padding else "\n"
        if letter == "}" and not depth:
            members.append("")
    rng.shuffle(members)
    return f"{head}{{{''.join(members)}}}"
