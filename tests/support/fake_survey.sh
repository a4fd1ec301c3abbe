# The part of fake_nvcc.sh that builds a survey, or a user's file. Every call has one kernel, whose instructions are the
# lines of the tree's cub/code, with any attributes in cub/attributes.
# It is launched with the threads in cub/block, or else 128, and prints a policy by cub/tuning.
tree=$(dirname "$tuning")
printf '.section .text._Z6Kernelv\n.ascii "\\n"\n' >"$folder/kernel.s"
{ echo EXIT && cat "$tree/code" 2>/dev/null; } | sed 's|.*|.ascii "/*0000*/ & ;\\n"|' >>"$folder/kernel.s"
for sm in $targets; do
    stem=$folder/survey$([ " $sm" = "$targets" ] || echo ".compute_$sm")
    cc -c "$folder/kernel.s" -o "$stem.cubin" && echo ".entry _Z6Kernelv() .maxntid 128, 1, 1 $(cat "$tree/attributes" 2>/dev/null) {" >"$stem.ptx"
    echo "'_Z6Kernelv' for 'sm_$sm': Used $(wc -l <"$folder/kernel.s") registers, 40000 bytes smem"
done
[ -f "$folder/survey.h" ] || { mv "$stem.ptx" "$folder/$(basename "$source" .cu).ptx" && exec mv "$stem.cubin" "$output"; }
if [ -n "$FAKE_NVCC_NAMES" ]; then
    awk '/^namespace/ { name = $2 } $0 ~ ENVIRON["FAKE_NVCC_NAMES"] { print name "(1): error: no such member"; failed = 1 }
        END { exit failed }' "$folder/entries.h" || exit 1
fi
{
    echo 'void __device_stub__Z6Kernelv(void) {}'
    sed -n 's/^SS_ENTRY(\([0-9]*\).*/void ss_cub_call_\1(void) { __device_stub__Z6Kernelv(); }/p' "$folder/entries.h"
} | cc -x c -c -ffunction-sections -o "$folder/survey.o" -
{
    echo '#!/bin/sh' && echo "cat <<'END'"
    awk -v items="$items" -v first="$first" -v word="$word" -v block="$(cat "$tree/block" 2>/dev/null || echo 128)" \
        -v sms="$(sed -n '/SS_CARDS/{s/[^{]*{\([0-9]*\)[^}]*},/\1 /gp}' "$folder/survey.h")" '
        /^namespace/ { entry = "" } { entry = entry $0 }
        /^SS_ENTRY/ {
            for (i = 1; i <= split(sms, sm, " "); ++i) {
                count = sm[i] < first ? 7 : entry ~ /scan<Problem<int32_t|int16_t.*RadixSort/ ? items : entry ~ /rle</ && word == "huge_rle" ? 99 : 7
                printf "@ %d %d 2000000\n", substr($1, 10), sm[i]
                if (word != "silent") printf "Dispatching with tuning: Policy { .threads_per_block = 128, .items_per_thread = %d }\n", count
                printf "> scratch 9\n> grid %d, block %d, dynamic shared 0 [_Z6Kernelv]\n", 2000000 / (128 * count) + 1, block
            }
        }' "$folder/entries.h"
    echo END
} >"$output"
exec chmod +x "$output"
