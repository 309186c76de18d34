"""Usage: prune_shader.py < PREPROCESSED_GLSL        prints the shader without the functions that main never reaches
       prune_shader.py --info PRUNED_GLSL...     prints what src/gpu_pipelines.cpp needs to know about a pipeline

The information is two integers: the variant bits that the stages test with HAS, and the size of the source. The GPU
layer ignores every other bit of a variant, so a pass can be given the whole scene's variant and is compiled again only
when a bit that it tests changes.
"""

import re
import sys

FUNCTION_HEAD = re.compile(r"\s*(?:\w+(?:\[\w*\])?\s+)+(\w+)\s*\([^{};]*\)\s*\{")
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
HAS_EXPANSION = re.compile(r"\(VARIANT & \((.*?)\)\) != 0", re.DOTALL)
ALL_BITS = -1


def split_declarations(source):
    """Yields each top-level declaration with the name of the function that it defines, or None."""
    start = depth = 0
    for token in re.finditer(r"^#.*|[{};]", source, re.MULTILINE):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth > 0:
            continue
        function = FUNCTION_HEAD.match(source, start, token.end())
        if function or token[0] != "}":
            yield function and function[1], source[start : token.end()]
            start = token.end()


def prune(source):
    declarations = list(split_declarations(source))
    reached, unvisited = set(), {"main", None}
    while unvisited:
        reached |= unvisited
        text = " ".join(text for name, text in declarations if name in unvisited)
        unvisited = set(IDENTIFIER.findall(text)) - reached
    return "".join(text for name, text in declarations if name in reached) + "\n"


def evaluate(expression, constants):
    """Python's integer operators are C's. Returns None unless the expression is a compile-time constant."""
    try:
        return int(eval(f"({expression})", {"__builtins__": {}}, constants))
    except (NameError, SyntaxError, TypeError):
        return None


def read_constants(source):
    constants = {}
    for _, declaration in split_declarations(source):
        if not declaration.lstrip().startswith("const int "):
            continue
        for name, expression in re.findall(r"(\w+)\s*=([^,;]*)", declaration):
            value = evaluate(expression, constants)
            if value is not None:
                constants[name] = value
    return constants


def print_info(source):
    constants, arguments = read_constants(source), HAS_EXPANSION.findall(source)
    if len(arguments) != len(re.findall(r"\bVARIANT\b", source)):
        sys.exit("a shader may read VARIANT only through HAS")
    tested = 0
    for argument in arguments:
        bits = evaluate(argument, constants)
        tested |= ALL_BITS if bits is None else bits
    print(tested, len(source))


if sys.argv[1:2] == ["--info"]:
    print_info("".join(open(path).read() for path in sys.argv[2:]))
else:
    sys.stdout.write(prune(sys.stdin.read()))
