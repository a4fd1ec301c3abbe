#!/usr/bin/env python3
"""Usage: profiles/merge.py [TUNED.csv ...]

Puts the rules that `scanscope tune` saved into measured.csv. They replace all of its rules for the same primitive and
the same model or SM. The rules of sm_100 to sm_110 are then copied anew from the H100's. Nothing changes unless
scanscope, or the program in $SCANSCOPE, accepts the result."""
import csv
import math
import os
import re
import subprocess
import sys

SHIPPED = os.path.join(os.path.dirname(os.path.abspath(__file__)), 'measured.csv')
H100 = 'NVIDIA H100 80GB HBM3'

# The last SM that shares the limits of each. Without a GPU, the first model's rules answer for sm_90.
LAST_SM = {'90': '90', '100': '110', '120': '121', '86': '89', '80': '80', '75': '75'}

# CUB's own lookahead was tuned on those SMs for scan and rle, but has nothing like our path for small inputs.
LARGEST_COPIED = {'scan': 2**22, 'rle': 2**22}


def read(path):
    with open(path, newline='') as file:
        reader = csv.DictReader(file)
        return reader.fieldnames, list(reader)


def group(rule):
    return rule['primitive'], rule['sm_min'], rule['device']


def class_of(rule):
    conditions = ('type', 'out_type', 'key_type', 'length_type', 'op', 'deterministic', 'where')
    return (*group(rule), *(rule[condition] for condition in conditions))


def whole_classes(rules):
    """Those whose rules leave no size out. A class's rules ascend."""
    reached = {}
    for rule in rules:
        name = class_of(rule)
        if size(rule['n_min'] or '0') <= reached.get(name, 0):
            reached[name] = size(rule['n_max']) + 1 if rule['n_max'] else math.inf
    return {name for name in reached if reached[name] == math.inf}


def size(text):
    power = re.fullmatch(r'2\^(\d+)([+-]\d+)?', text)
    return 2**int(power[1]) + int(power[2] or 0) if power else int(text)


def copies(rules):
    for rule in rules:
        largest = LARGEST_COPIED.get(rule['primitive'])
        if rule['device'] != H100 or (largest and size(rule['n_min'] or '0') > largest):
            continue
        copy = dict(rule, sm_min='100', sm_max=LAST_SM['100'], device='', device_gbps='')
        if rule['origin'] == 'measured':
            copy.update(origin='derived', source=H100 + ' (its sm_90 rule)')
        if largest and (not rule['n_max'] or size(rule['n_max']) > largest):
            copy['n_max'] = largest
        yield copy


def main(paths):
    columns, rules = read(SHIPPED)
    changes = []
    for path in paths:
        tuned = [dict.fromkeys(columns, '') | rule for rule in read(path)[1]]
        for rule in tuned:
            lost = [name for name in rule if rule[name] and name not in columns and name != 'timed_n']
            if rule['sm_min'] not in LAST_SM or rule['sm_min'] == '100' or (rule['sm_min'] == '90') != bool(rule['device']):
                lost.append(f"sm_{rule['sm_min']} {rule['device']}")
            if lost:
                sys.exit(f'{path}: measured.csv has no place for {lost[0]}')
            rule['sm_max'] = LAST_SM[rule['sm_min']]
        renewed = set(map(group, tuned))
        replaced = [rule for rule in rules if group(rule) in renewed]
        for lost in sorted(set(map(class_of, replaced + tuned)) - whole_classes(tuned)):
            sys.exit(f'{path} must have every class of a primitive at every size, and lacks '
                     + ' '.join(filter(None, lost)) + (' at some' if lost in map(class_of, tuned) else ''))
        changes.append(f'{len(tuned)} rules of {path} replace {len(replaced)}')
        rules = [rule for rule in rules if group(rule) not in renewed] + tuned
    rules = [rule for rule in rules if rule['sm_min'] != '100']
    rules += list(copies(rules))
    rules.sort(key=lambda rule: (list(LAST_SM).index(rule['sm_min']), rule['device'] != H100))
    with open(SHIPPED + '.new', 'w', newline='') as file:
        writer = csv.DictWriter(file, columns, extrasaction='ignore', lineterminator='\n')
        writer.writeheader()
        writer.writerows(rules)
    check = [os.environ.get('SCANSCOPE', 'scanscope'), 'policy', '--profile', SHIPPED + '.new', '--sm', '90']
    if subprocess.run(check, stdout=subprocess.DEVNULL).returncode != 0:
        sys.exit('measured.csv is unchanged; the refused rules are in measured.csv.new')
    os.replace(SHIPPED + '.new', SHIPPED)
    for change in changes:
        print(change, file=sys.stderr)


if __name__ == '__main__':
    if any(word.startswith('-') for word in sys.argv[1:]):
        sys.exit(__doc__)
    main(sys.argv[1:])
