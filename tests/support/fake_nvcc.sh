#!/bin/sh
# Stands in for nvcc where a tree is asked what it selects, and for the simulated GPU of sim/sim.h. A fake tree's cub/tuning holds
#   ITEMS FIRST_SM [WORD]
# Every problem gets 7 items, but scan i32 gets ITEMS from FIRST_SM on. WORD is its load algorithm, or else:
#   broken    the tree does not compile
#   unknown   our own header does not
#   silent    nor does any call print its policy
#   no_rle    rle's header does not
#   odd_rle   rle's policy prints as something else
#   huge_rle  rle gets 99 items from FIRST_SM on, and so a tile that does not fit
#   slow      it takes a minute
# The tree's cub/mark, if it has one, is added to each entry for the simulated GPU.
# Under the newest nvcc, rle gets lookahead from sm_100. Each compile adds a line to $FAKE_NVCC_LOG.
# An entry that matches the regular expression in $FAKE_NVCC_NAMES does not compile, and is named in the error; one in
# $FAKE_NVCC_HIDES is not named. A standalone program prints $FAKE_PROGRAM_SAYS, and does not compile without it.
# A file of --source is compiled by c++, with runtime/cuda_runtime.h in place of CUDA's.
case $1 in
--version) echo 'release 13.0, V13.0.88' && exit ;;
--list-gpu-code) echo sm_80 sm_90 sm_100 && exit ;;
*/unit.cu)
    echo compiled >>"${FAKE_NVCC_LOG:-/dev/null}"
    for word; do
        shift
        case $word in
        -Xlinker=*) set -- "$@" "-Wl,${word#*=}" ;;
        -Xcompiler=* | -arch=* | --e* | -fmad=* | -O3) ;;
        *) set -- "$@" "$word" ;;
        esac
    done
    c++ -fPIC -g1 -gdwarf-4 -O1 -I "$(dirname "$0")/runtime" -x c++ "$@" -x none "$FAKE_NVCC_BUILDS" || exit
    listed=$(dirname "$1")/listed # nvcc has one file on a line
    exec sed -i -E '1s/^[^ ]+/unit/; s/ +[^ ]*unit\.cu//; s/ *\\$//; /^$/d; s/([^\\ ]) +/\1\n/g' "$listed"
    ;;
esac
while [ $# -gt 0 ]; do
    case $1 in
    -o) output=$2 ;;
    -Xcompiler=-fwrapv) is_standalone=1 ;;
    *.cu) source=$1 ;;
    -Xptxas=-v) is_survey=1 ;;
    -gencode=* | -arch=*) targets="$targets ${1##*_}" ;;
    -I) [ -f "$2/cub/tuning" ] && tuning=$2/cub/tuning ;;
    esac
    shift
done
echo compiled >>"${FAKE_NVCC_LOG:-/dev/null}"
if [ -n "$is_standalone" ]; then
    [ -n "$FAKE_PROGRAM_SAYS" ] || { echo "$output.cu(3): error: no such call" && exit 1; }
    printf '#!/bin/sh\necho "%s"; exit 1\n' "$FAKE_PROGRAM_SAYS" >"$output" && exec chmod +x "$output"
fi
folder=$(dirname "$output")
read -r items first word <"$tuning"
case $word in
broken) echo "$tuning(1): error: expected a \";\"" && exit 1 ;;
unknown | silent) [ -z "$is_survey" ] && echo "$folder/cub_calls/scan.h(9): error: no member policy_selector_from_types" && exit 1 ;;
no_rle) [ -z "$is_survey" ] && grep -q /rle.h "$folder/settings.h" && echo "$folder/cub_calls/rle.h(9): error: no member" && exit 1 ;;
slow) sleep 60 ;;
esac
[ -z "$is_survey" ] || . "$(dirname "$0")/fake_survey.sh"
if [ -f "$folder/entries.h" ] && [ -n "$FAKE_NVCC_BUILDS" ]; then
    awk -v mark="$(cat "${tuning%tuning}mark" 2>/dev/null)" '/^namespace/ { name = $2; entry = "" } { entry = entry " " $0 }
        /^SS_ENTRY/ {
            if (ENVIRON["FAKE_NVCC_NAMES"] != "" && entry ~ ENVIRON["FAKE_NVCC_NAMES"]) failed = "error: no room\n  in " name "::Selector"
            if (ENVIRON["FAKE_NVCC_HIDES"] != "" && entry ~ ENVIRON["FAKE_NVCC_HIDES"]) failed = "error: something is wrong"
            print "const char *sim_cub_call(void *, const char *);"
            printf "const char *ss_cub_call_%d(void *call) { return sim_cub_call(call, \"%s\"); }\n", substr(name, 7), entry mark
        }
        END { if (failed != "") { print failed >"/dev/stderr"; exit 1 } }' "$folder/entries.h" >"$folder/entries.c" &&
        exec cc -shared -fPIC -o "$output" "$folder/entries.c" "$FAKE_NVCC_BUILDS"
    exit 1
fi
[ -f "$folder/questions.h" ] || { echo 'nvcc fatal: this one compiles no kernels' && exit 1; }
{
    echo '#!/bin/sh' && echo "cat <<'END'"
    cut -d '"' -f 2 "$folder/questions.h" | awk -v items="$items" -v first="$first" -v load="${word:-DIRECT}" '
        function say(sm, algorithm, count, way, more) {
            printf "%s\t%d\ti32\tPolicy { .algorithm = A::%s, .lookback = LookbackPolicy { .threads_per_block = 128, ", $0, sm, algorithm
            printf ".items_per_thread = %d, .load_algorithm = BLOCK_LOAD_%s, .load_modifier = LOAD_DEFAULT, ", count, way
            if ($4 ~ /scan/) printf ".store_algorithm = BLOCK_STORE_DIRECT, "
            if ($4 != "segmented_scan") printf ".lookback_delay = LookbackDelayPolicy { .kind = no_delay, .delay = 0, .l2_write_latency = 9 } "
            printf "}%s }\n", more
        }
        { say(75, "lookback", 7, "DIRECT") }
        $4 == "scan" && $5 == "i32" { say(first, "lookback", items, load) }
        $4 == "rle" && load == "odd_rle" { printf "%s\t80\ti32\t128 by 7\n", $0 }
        $4 == "rle" && load == "huge_rle" { say(first, "lookback", 99, "DIRECT") }
        $4 == "rle" && $1 == 1 {
            say(100, "lookahead", 7, "DIRECT", ", .lookahead = LookaheadPolicy { .items_per_thread = 4, .compute_warps = 2, .poll_items_per_thread = 5 }")
        }'
    echo END
} >"$output"
chmod +x "$output"
