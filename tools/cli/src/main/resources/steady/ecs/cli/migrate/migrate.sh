#!/usr/bin/env bash
# Moves a live stack's ECS clusters and services to other resource types, while their tasks keep running.
# Written by "steady migrate --plan".
#
#   migrate.sh STACK_NAME          migrate, or resume a migration
#   migrate.sh STACK_NAME abort    go back to the old types and the original template, from any point
#   migrate.sh STACK_NAME STEP     resume, but stop if the stack has not yet reached that step
#
#   1  retain   the resources get DeletionPolicy: Retain
#   2  remove   they leave the stack; parameters keep their identifiers, and stand for references to them
#   3  import   they come back under the new types
#   4  final    the references and policies are restored
#
# An abort is the same four steps with the templates in abort/. The stack itself says which step is next, so the script
# can be stopped at any moment. Each step is a change set that is shown, and executed only when you agree.
#
#   AWS_PROFILE, AWS_REGION   as for any AWS CLI command
#   TEMPLATE_BUCKET           an S3 bucket for the templates, needed when one is over 51,200 bytes
#   ASSUME_YES=1              do not ask
#   CLUSTER                   the value of a service's Cluster property, if the script cannot find it

set -eo pipefail

# This plan:
ending=.yaml
old_owner=AWS
new_owner=Steady
plan_output=
plan_id=
placeholder=
clusters=()
services=()
stack_parameters=()
moved_parameters=()
cluster_outputs=()
rewritten_properties=()
dependent_properties=()

die() {
  echo "migrate.sh: $*" >&2
  exit 1
}

say_how_to_go_on() {
  [ $? -ne 0 ] || return 0
  printf 'To finish the migration, resume with: %q %s\n' "$0" "$stack" >&2
  printf 'To go back to the old types, abort with: %q %s abort\n' "$0" "$stack" >&2
}

# is_among WORD WORDS...
is_among() {
  local word=$1
  shift
  [[ " $* " == *" $word "* ]]
}

# cell TABLE KEY [3] prints the second column, or the third, of the row that starts with KEY. Columns end at tabs.
cell() {
  local columns
  while IFS=$'\t' read -r -a columns; do
    if [ "${columns[0]}" = "$2" ]; then
      printf '%s\n' "${columns[${3:-2} - 1]}"
      return
    fi
  done <<<"$1"
}

# Reading the stack

# Waits until the stack is idle. Sets $status, and $described to rows of status, parameter:NAME and output:NAME.
read_stack() {
  local shown=
  while true; do
    described=$(aws cloudformation describe-stacks --stack-name "$stack" --output text --query "Stacks[0].[
      [['status', StackStatus]],
      Parameters[].[join(':', ['parameter', ParameterKey]), not_null(ResolvedValue, ParameterValue)],
      Outputs[].[join(':', ['output', OutputKey]), OutputValue]][]")
    status=$(cell "$described" status)
    [[ $status == *_IN_PROGRESS && $status != REVIEW_* ]] || break
    [ "$status" = "$shown" ] || echo "Waiting: $stack is $status."
    shown=$status
    sleep 5
  done
  case $status in
    CREATE_COMPLETE | UPDATE_COMPLETE | UPDATE_ROLLBACK_COMPLETE | IMPORT_COMPLETE | IMPORT_ROLLBACK_COMPLETE) ;;
    UPDATE_ROLLBACK_FAILED) die "$stack is $status. First run: aws cloudformation continue-update-rollback --stack-name $stack" ;;
    *) die "$stack is $status, and cannot be changed until that is repaired. See its events." ;;
  esac
}

# Sets $resources to rows of logical id, type and physical id. A resource whose condition is false has no row.
read_resources() {
  resources=$(aws cloudformation list-stack-resources --stack-name "$stack" --output text --query "
    StackResourceSummaries[?ResourceStatus != 'DELETE_COMPLETE' && ResourceStatus != 'DELETE_SKIPPED']
      .[LogicalResourceId, ResourceType, PhysicalResourceId]")
}

# Reads the stack, and sets $next to the step that it needs, or to 5 if it needs none. Two things tell: an output that
# only the templates of steps 1 to 3 have, and whether the moving resources are there, with which types.
find_next_step() {
  local name type owners='' mark
  read_stack
  read_resources
  for name in "${clusters[@]}" "${services[@]}"; do
    type=$(cell "$resources" "$name")
    [[ -z $type || ${type%%::*} == "$owners" ]] || owners+=${type%%::*}
  done
  mark=$(cell "$described" "output:$plan_output")
  [[ -z $mark || $mark == "$plan_id" ]] ||
    die "$stack is being migrated with a plan that was made from another template. Use that plan."
  case ${mark:+under way }$owners in
    "$from") next=1 ;;
    "under way $from") next=2 ;;
    "under way ") next=3 ;;
    "under way $to") next=4 ;;
    "$to") next=5 ;;
    "") die "$stack has none of the resources to move. Was the plan made from its template?" ;;
    *) die "In $stack, the resources to move have a mixture of types. Was the plan made from its template?" ;;
  esac
}

# The values of the moving resources

add_value() {
  values+=$1$'\t'$2$'\n'
}

# Sets $values to a row for each reference to a moving resource that the stack has, and makes sure that ECS has it too.
look_up_values() {
  local name id arn
  values=
  for name in "${clusters[@]}"; do
    id=$(cell "$resources" "$name" 3)
    [ -n "$id" ] || continue
    arn=$(aws ecs describe-clusters --clusters "$id" --output text --query "clusters[?status == 'ACTIVE'].clusterArn")
    [ -n "$arn" ] || die "ECS has no cluster $id, so $name could not be imported."
    add_value "$name" "$id"
    add_value "$name.Arn" "$arn"
    add_value "$name.Identifier" "$id"
  done
  for name in "${services[@]}"; do
    id=$(cell "$resources" "$name" 3)
    [ -z "$id" ] || look_up_service "$name" "${id%%|*}"
  done
}

# A native import needs the service's Cluster as the template spells it: a name or an ARN. Step 1 makes CloudFormation
# evaluate it in an output, and step 2 keeps it in a parameter.
look_up_service() {
  local name=$1 arn=$2 pair cluster='' found
  for pair in "${cluster_outputs[@]}"; do
    [ "${pair#*=}" != "$name" ] || cluster=$(cell "$described" "output:${pair%=*}")
  done
  for pair in "${moved_parameters[@]}"; do
    [[ -n $cluster || ${pair#*=} != "$name.Identifier" ]] || cluster=$(cell "$described" "parameter:${pair%=*}")
  done
  cluster=${cluster#*|}
  if [[ ! $cluster =~ ^[A-Za-z0-9:/_-]*$ ]]; then
    cluster=${CLUSTER-}
    [ -n "$cluster" ] || die "CloudFormation does not show the Cluster of $name. Set CLUSTER to its exact value."
  fi
  cluster=${cluster:-default}
  found=$(aws ecs describe-services --cluster "$cluster" --services "${arn##*/}" --output text \
    --query "services[?status == 'ACTIVE'].serviceArn")
  [ -n "$found" ] || die "ECS has no service ${arn##*/} in cluster $cluster, so $name could not be imported."
  add_value "$name" "$arn"
  add_value "$name.ServiceArn" "$found"
  add_value "$name.Name" "${arn##*/}"
  add_value "$name.Identifier" "$arn|$cluster"
}

# Sets $values to what step 2 stored in the stack's parameters.
recall_values() {
  local pair value
  values=
  for pair in "${moved_parameters[@]}"; do
    value=$(cell "$described" "parameter:${pair%=*}")
    [ "$value" = - ] || add_value "${pair#*=}" "$value"
  done
}

# Before step 4 puts the references back, the imported resources must give what the parameters hold.
require_equal_values() {
  local pair stored live
  # An abort after step 1 finds that the resources never left.
  [ -n "$(cell "$described" "parameter:${moved_parameters[0]%=*}")" ] || return 0
  look_up_values
  for pair in "${moved_parameters[@]}"; do
    stored=$(cell "$described" "parameter:${pair%=*}")
    live=$(cell "$values" "${pair#*=}")
    [ "$stored" = "${live:--}" ] || die "${pair#*=} was $stored before the import, and is now ${live:-missing}."
  done
}

# Prints resources-to-import.json with its marks filled in, less the resources that this stack does not have.
resources_to_import() {
  local reference value fill=(-e 's/,$//')
  while read -r reference value; do
    [[ $reference != *.Identifier ]] ||
      fill+=(-e "s#<${reference%.*}>#${value%|*}#" -e "s#<${reference%.*}\.Cluster>#${value#*|}#")
  done <<<"$values"
  echo "[$(sed "${fill[@]}" "${folder}resources-to-import.json" | grep LogicalResourceId | grep -v '<' | paste -s -d , -)]"
}

# Checks that are made while the resources are still in the stack

# schema_errors OWNER FOLDER prints why the types of AWS or of Steady, as they are registered, would refuse an import.
schema_errors() {
  local type schema
  for type in ${clusters:+"$1::ECS::Cluster"} ${services:+"$1::ECS::Service"}; do
    if schema=$(aws cloudformation describe-type --type RESOURCE --type-name "$type" --output text --query Schema); then
      awk -v type="$type" -f check-schema.awk part=stack <(echo "$described") part=resources <(echo "$resources") \
        part=schema <(printf '%s\n' "$schema") part=properties "${2}properties.txt" || echo "awk failed."
    else
      echo "$type cannot be read, or is not available in this account and Region."
    fi
  done
}

check_schemas() {
  local errors advice="Change the template and deploy it, then make a new plan."
  [ "$to" = AWS ] || advice="Update the stack of install.yaml or run 'steady register', so that the default versions are this release's."
  errors=$(schema_errors "$to" "$folder")
  [ -z "$errors" ] || die "The resources could not be imported, so they stay in the stack."$'\n'"$errors"$'\n'"$advice"
  errors=$(schema_errors "$from" "$other_folder")
  [ -z "$errors" ] || echo "Warning: after step 2, going back to the $from types may fail."$'\n'"$errors" >&2
}

check_template_sizes() {
  local template
  for template in [1-4]-*"$ending" abort/[1-4]-*"$ending"; do
    [ -n "$TEMPLATE_BUCKET" ] || [ "$(wc -c <"$template")" -le 51200 ] ||
      die "$template is over 51,200 bytes. Set TEMPLATE_BUCKET to an S3 bucket that you can write to."
  done
}

# Change sets

# Someone could execute, by mistake, what an interrupted run left. Failing to delete it is no reason to stop.
delete_old_change_sets() {
  local name
  for name in $(aws cloudformation list-change-sets --stack-name "$stack" --output text \
    --query "Summaries[?starts_with(ChangeSetName, 'steady-migration-')].ChangeSetName"); do
    aws cloudformation delete-change-set --stack-name "$stack" --change-set-name "$name" || true
  done
}

# create_change_set TEMPLATE [OPTION...]
create_change_set() {
  local template=$1 name value url options=() parameters=()
  shift
  for name in "${stack_parameters[@]}"; do
    parameters+=("ParameterKey=$name,UsePreviousValue=true")
  done
  if [[ $next == [23] ]]; then
    for name in "${moved_parameters[@]}"; do
      value=$(cell "$values" "${name#*=}")
      parameters+=("ParameterKey=${name%=*},ParameterValue=${value:--}")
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

# Waits until the change set is made. Sets $changes to rows of status, parameter:NAME and change. A change has an action,
# a logical id, a type, Replacement, PolicyAction, and the names of the properties that change. Every change set lists
# each nested stack, and each property whose value may follow from another listed resource. Those names are left out,
# since that other resource is judged itself.
read_change_set() {
  while true; do
    changes=$(aws cloudformation describe-change-set --stack-name "$stack" --change-set-name "$change_set" \
      --output text --query "[
        [['status', Status, StatusReason]],
        Parameters[?ResolvedValue].[join(':', ['parameter', ParameterKey]), ResolvedValue],
        Changes[].ResourceChange.['change', Action, LogicalResourceId, ResourceType, Replacement, PolicyAction,
          join(' ', [Details][] | [?Target.Attribute == 'Properties' && ChangeSource != 'Automatic' &&
            !(Evaluation == 'Dynamic' && contains(['ResourceReference', 'ResourceAttribute'], ChangeSource))]
            .not_null(Target.Name, Target.Attribute))]][]")
    is_among "$(cell "$changes" status)" CREATE_PENDING CREATE_IN_PROGRESS || break
    sleep 2
  done
}

# Whether Parameter Store gave the change set the values that the stack has.
has_same_parameters() {
  local key value
  while IFS=$'\t' read -r key value; do
    [[ $key != parameter:* || $value == "$(cell "$described" "$key")" ]] || return 1
  done <<<"$changes"
}

# judge_modification LOGICAL_ID REPLACEMENT PROPERTY...
# CloudFormation reports a replacement when the expression of a create-only property changes, even to an equal value.
# Only steps 2 and 4 change such expressions. Step 1 may change no property, which shows that the stack has the template
# that the plan was made from.
judge_modification() {
  local name=$1 replacement=$2 property seen=()
  shift 2
  for property in "$@"; do
    ! is_among "$property" "${seen[@]}" || continue
    seen+=("$property")
    if [[ $next == [24] ]] && is_among "$name.$property" "${rewritten_properties[@]}"; then
      notes+="  $name.$property is written another way, with the live values of its references."$'\n'
    elif [[ $next == [24] ]] && is_among "$name.$property" "${dependent_properties[@]}"; then
      notes+="  $name.$property refers to a resource whose values stay the same."$'\n'
    elif [[ $next == [13] || $replacement != False ]] || is_among "$name" "${clusters[@]}" "${services[@]}"; then
      refusals+="  It would change $name.$property."$'\n'
    fi
  done
  if [[ $replacement == True && $# -eq 0 ]]; then
    refusals+="  It would replace $name."$'\n'
  elif [[ $replacement == Conditional && $# -eq 0 ]]; then
    notes+="  $name has no changed property of its own."$'\n'
  elif [[ $replacement != False ]] && ! has_same_parameters; then
    refusals+="  It could replace $name, since a value in Parameter Store has changed."$'\n'
  fi
}

# judge_move LOGICAL_ID ACTION POLICY_ACTION
judge_move() {
  if is_among "$1" "${clusters[@]}" "${services[@]}"; then
    [[ "$next $2 $3" != "2 Remove Retain" && "$next $2" != "3 Import" ]] || return 0
  fi
  case $2 in
    Remove) refusals+="  It would delete $1, or leave it outside the stack."$'\n' ;;
    *) refusals+="  It would add $1, or its action is not known: $2."$'\n' ;;
  esac
}

# Shows the change set. Stops unless it does only what the step is for, and the user agrees to it.
review() {
  local row action name type replacement policy properties changed notes='' refusals='' answer
  while IFS=$'\t' read -r row action name type replacement policy properties; do
    [ "$row" = change ] || continue
    printf '  %-7s %s (%s)' "$action" "$name" "$type"
    if [[ $replacement == True || $replacement == Conditional ]]; then echo ", Replacement: $replacement"; else echo; fi
    read -r -a changed <<<"$properties"
    if [ "$action" = Modify ]; then
      judge_modification "$name" "$replacement" "${changed[@]}"
    elif [ "$name" != "$placeholder" ]; then
      judge_move "$name" "$action" "$policy"
    fi
  done <<<"$changes"
  [ -z "$refusals" ] || die "Change set $change_set does more than step $next should, so it was not executed." \
    $'\n'"$refusals""Was the plan made from the template that the stack has now?"
  [ -z "$notes" ] || printf '%s\n%s' "No value changes, so no replacement is expected:" "$notes"
  [ -z "$ASSUME_YES" ] || return 0
  read -r -p "Execute step $next? [y/N] " answer || true
  [[ $answer == [yY]* ]] || die "Stopped before step $next."
}

# step NAME [OPTION...]
step() {
  local name=$1 number=$next change_set=steady-migration-$next-$1-$RANDOM$RANDOM changes
  shift
  echo "Step $next: $name"
  create_change_set "$folder$next-$name$ending" "$@"
  read_change_set
  [ "$(cell "$changes" status)" = CREATE_COMPLETE ] || die "CloudFormation refused step $next: $(cell "$changes" status 3)"
  review
  aws cloudformation execute-change-set --stack-name "$stack" --change-set-name "$change_set"
  find_next_step
  [ "$next" -eq $((number + 1)) ] || die "Step $number failed, and $stack is $status. Its events give the cause."
}

# The native types would report Steady's own tags as drift. A service with an ARN of the old, short kind has no tags.
remove_steady_tags() {
  local name arn listed keys
  for name in "${clusters[@]}" "${services[@]}"; do
    arn=$(cell "$resources" "$name" 3)
    arn=${arn%%|*}
    if [ -n "$arn" ] && is_among "$name" "${clusters[@]}"; then
      arn=$(aws ecs describe-clusters --clusters "$arn" --output text --query 'clusters[0].clusterArn')
    fi
    [[ $arn == *:cluster/* || $arn == *:service/*/* ]] || continue
    listed=$(aws ecs list-tags-for-resource --resource-arn "$arn" --output text \
      --query "tags[?starts_with(key, 'steady:')].key")
    read -r -a keys <<<"$listed"
    [ ${#keys[@]} -eq 0 ] || aws ecs untag-resource --resource-arn "$arn" --tag-keys "${keys[@]}"
  done
}

stack=$1
[[ $stack =~ ^[A-Za-z][A-Za-z0-9-]*$ && $2 =~ ^([1-4]|abort)?$ && $# -le 2 ]] ||
  die "usage: migrate.sh STACK_NAME [abort | STEP]"
[[ $stack != StackSet-* ]] || die "$stack belongs to a StackSet, whose instances cannot be migrated by import."
if [ "$2" = abort ]; then
  from=$new_owner to=$old_owner folder=abort/ other_folder=''
else
  from=$old_owner to=$new_owner folder='' other_folder=abort/
fi
export AWS_PAGER=
cd "$(dirname "$0")"
trap say_how_to_go_on EXIT
trap 'exit 130' INT TERM HUP

find_next_step
[[ $2 != [34] || $2 -le $next ]] || die "$stack has not reached step $2. It needs step $next."
delete_old_change_sets
[ "$next" -eq 5 ] || check_template_sizes
[ "$next" -gt 2 ] || check_schemas

if [ "$next" -eq 1 ]; then
  step retain
fi
if [ "$next" -eq 2 ]; then
  look_up_values
  step remove
fi
if [ "$next" -eq 3 ]; then
  recall_values
  to_import=$(resources_to_import)
  echo "Until step 3 ends, these belong to no stack: $to_import"
  step import --change-set-type IMPORT --resources-to-import "$to_import"
fi
if [ "$next" -eq 4 ]; then
  require_equal_values
  step final
fi
[ "$to" = Steady ] || remove_steady_tags
echo "Done. $stack has the $to types. From now on, deploy ${folder}4-final$ending."
