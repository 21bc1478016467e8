"""Prints the audit file of a planar pendulum with n links, whose claims are its equations as textbooks give them."""

import sys


def audit_file(links: int) -> str:
    numbers = range(1, links + 1)

    def speed(k: int, wave: str) -> str:
        return " + ".join(f"l_{i}*theta_{i}_dot*{wave}(theta_{i})" for i in range(1, k + 1))

    def carried(k: int) -> str:
        return "(" + " + ".join(f"m_{i}" for i in range(k, links + 1)) + ")"

    def inertia(i: int, j: int) -> str:
        gap = f"theta_{i} - theta_{j}"
        return f"{carried(max(i, j))}*l_{j}*(theta_{j}_ddot*cos({gap}) + theta_{j}_dot^2*sin({gap}))"

    kinetic = " + ".join(f"m_{k}*(({speed(k, 'cos')})^2 + ({speed(k, 'sin')})^2)/2" for k in numbers)
    potential = " ".join(f"- {carried(k)}*g*l_{k}*cos(theta_{k})" for k in numbers)
    lines = [
        f'title = "A planar pendulum with {links} links"',
        "[symbols]",
        f"coordinates = {[f'theta_{k}' for k in numbers]}",
        f"positive = {['g'] + [f'{name}_{k}' for name in 'ml' for k in numbers]}",
        "[system]",
        f'kinetic_energy = "{kinetic}"',
        f'potential = "{potential}"',
    ]
    for i in numbers:
        lines += [
            "[[claim]]",
            f'id = "link-{i}"',
            'on = "motion"',
            f'quantity = "{" + ".join(inertia(i, j) for j in numbers)}"',
            f'printed = "-{carried(i)}*g*sin(theta_{i})"',
        ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(audit_file(int(sys.argv[1])), end="")
