# Completion of lamplighter(1) for bash. It needs nothing of the bash-completion package.
# shellcheck shell=bash

# A trailing = marks an option that takes a value.
_lamplighter_options() {
  case $1 in
    run) echo --listen= --data= --tls-cert= --tls-key= --trusted-proxy= --admins-from= --last-good --verbose ;;
    check) echo --online ;;
    test) echo --only= --junit= ;;
    eval) echo --house= --jsonl ;;
    why) echo --at= --last= --data= ;;
    replay) echo --since= --until= --data= --export ;;
    verify) echo --budget= --only= --seed= --walks= ;;
    import) echo --into= --report= --url= ;;
    backtest) echo --since= --report= ;;
    shadow | take-over | hand-back) echo --server= --ca-file= ;;
    backup) echo --data= ;;
    schema) echo --markdown ;;
  esac
}

_lamplighter_words() { mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2"); }

# Readline's own completion of paths knows how to quote them.
_lamplighter_files() { compopt -o default; }
_lamplighter_folders() { compopt -o dirnames; }

_lamplighter() {
  local word=$2 previous=$3 command=${COMP_WORDS[1]} options
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    if [[ $word == -* ]]; then
      _lamplighter_words '--help --version' "$word"
    else
      _lamplighter_words 'run check entities test eval why replay verify import backtest shadow take-over hand-back
        init backup schema' "$word"
    fi
    return
  fi

  # Bash splits --option=value into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  options=$(_lamplighter_options "$command")
  if [[ " $options " == *" $previous= "* ]]; then
    case $previous in
      --data | --into) _lamplighter_folders ;;
      --ca-file | --house | --junit | --report | --tls-cert | --tls-key) _lamplighter_files ;;
    esac
  elif [[ $word == -* ]]; then
    _lamplighter_words "--help ${options//=/}" "$word"
  else
    case $command in
      eval | schema | shadow | take-over | hand-back) ;;
      import) if ((COMP_CWORD == 2)); then _lamplighter_words home-assistant "$word"; else _lamplighter_files; fi ;;
      init) _lamplighter_folders ;;
      why) ((COMP_CWORD == 2)) || _lamplighter_files ;;
      *) _lamplighter_files ;;
    esac
  fi
}

complete -F _lamplighter lamplighter
