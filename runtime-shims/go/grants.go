// What the runner allows: the list of grants, and the question that each effect asks of it.

package main

import (
	"slices"
	"strings"
)

type howlGrant struct {
	// sort is the entry up to its "=", such as "network" or "filesystem:read".
	sort string
	// scope is a name, a host or a path. A path that cannot be resolved becomes "".
	scope string
	// port is 0 for the scheme's own.
	port int
	// patterns are "*", "**", or a literal behind "=".
	patterns []string
}

var howlGrants []howlGrant

const howlAcceptedForms = `
  environment, environment:read=NAME
  filesystem, filesystem:read=PATH, filesystem:write=PATH
  network, network:fetch=HOST[:PORT], network:listen
  process, process:exec=/abs/path [pattern...], process:env=NAME, process:spawn
  database`

const howlBlanks = " \t\r\n"

func howlParseGrants(list string) (grants []howlGrant) {
	for _, entry := range strings.Split(list, ",") {
		if entry = strings.Trim(entry, howlBlanks); entry == "" {
			continue
		}
		grant, ok := howlParseGrant(entry)
		if !ok {
			howlRefuse("`" + entry + "` is not a grant; the accepted forms are:" + howlAcceptedForms)
		}
		grants = append(grants, grant)
	}
	return grants
}

func howlParseGrant(entry string) (grant howlGrant, ok bool) {
	sort, scope, scoped := strings.Cut(entry, "=")
	grant = howlGrant{sort: sort, scope: howlUnescape(scope)}
	if scoped && (scope == "" || strings.ContainsAny(scope, ",\x00")) {
		return grant, false
	}
	switch sort {
	case "environment", "filesystem", "network", "process", "database", "network:listen", "process:spawn":
		return grant, !scoped
	case "environment:read", "process:env":
		ok = !strings.Contains(scope, "=")
	case "filesystem:read", "filesystem:write":
		ok = true
	case "network:fetch":
		grant.scope, grant.port, ok = howlParseAuthority(scope)
	case "process:exec":
		grant.scope, grant.patterns, ok = howlParseCommand(scope)
	}
	return grant, ok && scoped
}

func howlUnescape(scope string) string {
	return strings.NewReplacer("%2C", ",", "%2c", ",", "%20", " ", "%25", "%").Replace(scope)
}

func howlParseCommand(scope string) (program string, patterns []string, ok bool) {
	words := strings.FieldsFunc(scope, func(code rune) bool { return code == ' ' })
	if len(words) == 0 || !strings.HasPrefix(words[0], "/") || slices.Contains(words[:len(words)-1], "**") {
		return "", nil, false
	}
	for _, word := range words[1:] {
		if word != "*" && word != "**" {
			word = "=" + howlUnescape(word)
		}
		patterns = append(patterns, word)
	}
	return howlUnescape(words[0]), patterns, true
}

func howlFamily(sort string) string {
	family, _, _ := strings.Cut(sort, ":")
	return family
}

// howlDenied names the family and nothing else, so that a denial gives nothing away.
func howlDenied(sort string, at howlSite) howlError {
	return howlError{"CAPABILITY_DENIED", "capability denied: " + howlFamily(sort), at}
}

// howlAdmitEffect is the first check of an effect, made before its operands are looked at: some
// grant must be of its sort. It tells whether that is the whole family, which needs no more checks.
func howlAdmitEffect(sort string, at howlSite) (unscoped bool) {
	unscoped = howlCovered(howlGrant{sort: howlFamily(sort)})
	if !unscoped && !slices.ContainsFunc(howlGrants, func(grant howlGrant) bool { return grant.sort == sort }) {
		panic(howlDenied(sort, at))
	}
	return unscoped
}

func howlRequire(wanted howlGrant, at howlSite) {
	if !howlCovered(wanted) {
		panic(howlDenied(wanted.sort, at))
	}
}

// howlCovered tells whether some grant allows all that wanted does. A path in wanted comes from
// howlResolve, which has by then resolved those of the grants.
func howlCovered(wanted howlGrant) bool {
	return slices.ContainsFunc(howlGrants, func(grant howlGrant) bool {
		switch {
		case grant.sort != wanted.sort:
			return grant.sort == howlFamily(wanted.sort)
		case grant.sort == "filesystem:read" || grant.sort == "filesystem:write":
			tree := strings.TrimSuffix(grant.scope, "/") + "/"
			return grant.scope != "" && wanted.scope != "" && strings.HasPrefix(wanted.scope+"/", tree)
		case grant.sort == "process:exec":
			return grant.scope != "" && grant.scope == wanted.scope && howlPatternsCover(grant.patterns, wanted.patterns)
		}
		return grant.scope == wanted.scope && grant.port == wanted.port
	})
}

func howlPatternsCover(patterns, wanted []string) bool {
	for index, pattern := range patterns {
		switch {
		case pattern == "**":
			return true
		case index == len(wanted):
			return false
		case pattern == "*" && wanted[index] != "**" && !strings.HasPrefix(wanted[index], "=-"):
		case pattern != wanted[index]:
			return false
		}
	}
	return len(patterns) == len(wanted)
}

func howlGranted(entry howlString, at howlSite) bool {
	wanted, ok := howlParseGrant(strings.Trim(entry.text, howlBlanks))
	if !ok {
		panic(howlError{"VALUE_ERROR", "granted expected a grant, got " + howlExcerpt(entry.text), at})
	}
	howlResolveScope(&wanted)
	return howlCovered(wanted)
}
