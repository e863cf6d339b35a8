// Tasks, and the narrowing of grants.

package main

import "strings"

func howlFrameSpawn(body *howlFunction, grants howlValue, at howlSite) {
	howlRequire(howlGrant{sort: "process:spawn"}, at)
	howlExpectFunction(body, 0, at)
	allowed := howlPayload[[]howlGrant](grants, "spawn expected grants", at)
	howlUseScheduler()
	howlQueueTask(&howlTask{grants: allowed, steps: howlCurrentTask.steps}, body, at)
}

func howlFrameSpawnAgent(at howlSite) {
	howlRequire(howlGrant{sort: "process:spawn"}, at)
}

func howlCurrentGrants() howlValue {
	return &howlHandle{"grants", howlGrants}
}

func howlNarrowedGrants(entries []howlValue, at howlSite) howlValue {
	// Only the runner's own list may be left to be resolved later.
	howlResolveGrants()
	var kept []howlGrant
	for _, value := range entries {
		entry, ok := value.(howlString)
		if !ok {
			panic(howlMismatch{"grants expected string", value, at})
		}
		text, inherits := strings.CutPrefix(strings.Trim(entry.text, howlBlanks), "inherit:")
		wanted, ok := howlParseGrant(text)
		if !ok || inherits && text != howlFamily(text) {
			panic(howlError{"VALUE_ERROR", "grants expected a grant, got " + howlExcerpt(entry.text), at})
		}
		if !inherits {
			howlResolveScope(&wanted)
			howlRequire(wanted, at)
			kept = append(kept, wanted)
			continue
		}
		for _, grant := range howlGrants {
			if howlFamily(grant.sort) == text {
				kept = append(kept, grant)
			}
		}
	}
	return &howlHandle{"grants", kept}
}

func howlUseGrants(grants howlValue, at howlSite) {
	howlGrants = howlPayload[[]howlGrant](grants, "use_grants expected grants", at)
}
