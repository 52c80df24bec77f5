#!/usr/bin/env bash
# Moves a live stack's ECS clusters and services to other resource types, while their tasks keep running.
# Written by "steady migrate --plan".
#
#   migrate.sh STACK_NAME [FIRST_STEP]
#
#   1  retain   the resources get DeletionPolicy: Retain
#   2  remove   they leave the stack; parameters with the same values stand for references to them
#   3  import   they come back under the new types
#   4  final    the references and policies are restored
#
# Each step is a change set that is shown, and executed only when you agree. To resume, give the step that failed.
# Every parameter keeps its value, but CloudFormation looks up Parameter Store types again at each step.
#
#   AWS_PROFILE, AWS_REGION   as for any AWS CLI command
#   TEMPLATE_BUCKET           an S3 bucket for the templates, needed when one is over 51,200 bytes
#   ASSUME_YES=1              do not ask
set -eo pipefail

# This plan:
ending=.yaml
leaving_steady=false
new_types=()
clusters=()
services=()
stack_parameters=()
moved_parameters=()

die() {
  echo "migrate.sh: $*" >&2
  exit 1
}

# Finds out now what would otherwise stop the migration halfway.
check() {
  [[ $stack != StackSet-* ]] || die "$stack belongs to a StackSet, whose instances cannot be migrated by import."
  local type template
  for type in "${new_types[@]}"; do
    aws cloudformation describe-type --type RESOURCE --type-name "$type" >/dev/null ||
      die "$type is not available in this account and Region. Run 'steady register' first."
  done
  for template in [1-4]-*"$ending"; do
    [ -n "$TEMPLATE_BUCKET" ] || [ "$(wc -c <"$template")" -le 51200 ] ||
      die "$template is over 51,200 bytes. Set TEMPLATE_BUCKET to an S3 bucket that you can write to."
  done
}

physical_id() {
  aws cloudformation list-stack-resources --stack-name "$stack" --output text \
    --query "StackResourceSummaries[?LogicalResourceId=='$1'].PhysicalResourceId" | tr -d '[:space:]'
}

# Prints a line of "reference value" for everything that the stack forgets in step 2.
# A resource whose condition is false has no physical id, and is left out.
look_up() {
  local name id path arn
  for name in "${clusters[@]}"; do
    id=$(physical_id "$name")
    [ -n "$id" ] || continue
    arn=$(aws ecs describe-clusters --clusters "$id" --query 'clusters[0].clusterArn' --output text)
    [[ $arn == arn:* ]] || die "ECS has no cluster $id."
    printf '%s\n' "$name $id" "$name.Arn $arn"
  done
  for name in "${services[@]}"; do
    id=$(physical_id "$name")
    [ -n "$id" ] || continue
    arn=${id%%|*}
    path=${arn#*:service/}
    printf '%s\n' "$name $arn" "$name.ServiceArn $arn" "$name.Name ${path##*/}"
    if [[ $path == */* ]]; then
      echo "$name.Cluster ${path%/*}"
    elif $leaving_steady; then
      echo "$name.Cluster ${CLUSTER:?is needed: the ARN of $name is of the old kind, which names no cluster}"
    fi
  done
}

value_of() {
  awk -v reference="$1" '$1 == reference { print $2 }' "$values"
}

# Prints resources-to-import.json with its marks filled in, less the resources that this stack does not have.
resources_to_import() {
  local reference value fill=(-e 's/,$//')
  while read -r reference value; do
    fill+=(-e "s|<$reference>|$value|")
  done <"$values"
  echo "[$(sed "${fill[@]}" resources-to-import.json | grep LogicalResourceId | grep -v '<' | paste -s -d , -)]"
}

describe() {
  aws cloudformation describe-change-set --stack-name "$stack" --change-set-name "$change_set" "$@"
}

# create_change_set TEMPLATE [OPTION...]
create_change_set() {
  local template=$1 name value url options=() parameters=()
  shift
  for name in "${stack_parameters[@]}"; do
    parameters+=("ParameterKey=$name,UsePreviousValue=true")
  done
  if [[ $template == [23]-* ]]; then
    for name in "${moved_parameters[@]}"; do
      value=$(value_of "${name#*=}")
      parameters+=("ParameterKey=${name%=*},ParameterValue=${value:-none}")
    done
  fi
  [ ${#parameters[@]} -eq 0 ] || options+=(--parameters "${parameters[@]}")
  if [ -n "$TEMPLATE_BUCKET" ]; then
    aws s3 cp --only-show-errors "$template" "s3://$TEMPLATE_BUCKET/$stack/$template"
    url=$(aws s3 presign "s3://$TEMPLATE_BUCKET/$stack/$template")
    options+=(--template-url "${url%%\?*}")
  else
    options+=(--template-body "file://$template")
  fi
  aws cloudformation create-change-set --stack-name "$stack" --change-set-name "$change_set" \
    --capabilities CAPABILITY_NAMED_IAM CAPABILITY_AUTO_EXPAND "${options[@]}" "$@" >/dev/null
}

# Stops unless the change set leaves every resource alive, and the user agrees to it.
review() {
  local doomed answer
  describe --output table --query 'Changes[].ResourceChange.[Action, LogicalResourceId, ResourceType, Replacement]'
  doomed=$(describe --output text --query "Changes[].ResourceChange | [?Replacement=='True' || (Action=='Remove' &&
    PolicyAction!='Retain' && ResourceType!='AWS::CloudFormation::WaitConditionHandle')].LogicalResourceId")
  [ -z "$doomed" ] || die "Change set $change_set would delete or replace $doomed, so it was not executed." \
    "Was the plan made from the template that the stack has now?"
  [ -z "$ASSUME_YES" ] || return 0
  read -r -p "Execute step $1? [y/N] " answer || true
  [[ $answer == [yY]* ]] || die "Stopped before step $1."
}

# step NUMBER NAME update|import [OPTION...]
step() {
  local number=$1 template=$1-$2$ending kind=$3 change_set reason
  [ "$number" -ge "$first" ] || return 0
  echo "Step $number: $2"
  change_set=steady-$number-$2-$(date +%s)
  shift 3
  create_change_set "$template" "$@"
  if ! aws cloudformation wait change-set-create-complete --stack-name "$stack" --change-set-name "$change_set"; then
    reason=$(describe --query StatusReason --output text)
    [[ $reason == *"didn't contain changes"* || $reason == *"No updates"* ]] || die "Step $number: $reason"
    echo "Nothing to change."
    return 0
  fi
  review "$number"
  aws cloudformation execute-change-set --stack-name "$stack" --change-set-name "$change_set"
  aws cloudformation wait "stack-$kind-complete" --stack-name "$stack" ||
    die "Step $number failed. See the stack's events, then resume with: migrate.sh $stack $number"
}

# The native types would report Steady's own tags as drift.
remove_steady_tags() {
  local arn listed keys
  awk '$1 ~ /\.(Arn|ServiceArn)$/ { print $2 }' "$values" | while read -r arn; do
    # A service with an ARN of the old kind cannot have tags.
    listed=$(aws ecs list-tags-for-resource --resource-arn "$arn" --output text \
      --query "tags[?starts_with(key, 'steady:')].key") || continue
    read -r -a keys <<<"$listed"
    [ ${#keys[@]} -eq 0 ] || aws ecs untag-resource --resource-arn "$arn" --tag-keys "${keys[@]}"
  done
}

stack=$1
first=${2:-1}
[[ $stack =~ ^[A-Za-z][A-Za-z0-9-]*$ && $first == [1-4] ]] || die "usage: migrate.sh STACK_NAME [FIRST_STEP]"
export AWS_PAGER=
cd "$(dirname "$0")"
values=$stack.values.txt

check
if [ "$first" -le 2 ]; then
  look_up >"$values.new"
  [ -s "$values.new" ] || die "$stack has none of the resources to move. If step 2 is done, resume at step 3."
  mv "$values.new" "$values"
fi
[ -s "$values" ] || die "$values is missing. Step 1 writes it; resume from the folder in which that ran."
resources_to_import >"$stack.resources-to-import.json"

step 1 retain update
step 2 remove update
step 3 import import --change-set-type IMPORT --resources-to-import "file://$stack.resources-to-import.json"
step 4 final update
if $leaving_steady; then remove_steady_tags; fi
echo "Done. From now on, deploy 4-final$ending."
