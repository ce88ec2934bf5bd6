package rule_test

import (
	"slices"
	"testing"

	"nesso/engine/rule"
)

func TestEachAbilityBelongsToTheRightKinds(t *testing.T) {
	for ability, want := range map[rule.Ability][]rule.Kind{
		rule.IsSource:       {rule.Folder, rule.Database, rule.SFTP, rule.Webhook, rule.Inbox},
		rule.IsTarget:       {rule.Folder, rule.Database, rule.SFTP, rule.HTTP},
		rule.ReadsFiles:     {rule.Folder, rule.SFTP, rule.Inbox},
		rule.ReadsEvents:    {rule.Webhook},
		rule.ReceivesCalls:  {rule.Webhook, rule.Inbox},
		rule.HasLocalFolder: {rule.Folder, rule.Inbox},
		rule.IsWatchable:    {rule.Folder, rule.SFTP, rule.Webhook, rule.Inbox},
		rule.WritesBack:     {rule.Folder, rule.Database, rule.SFTP, rule.Inbox},
	} {
		if got := rule.Kinds(ability); !slices.Equal(got, want) {
			t.Errorf("ability %08b: got %v, want %v", ability, got, want)
		}
	}
}

func TestSQLiteIsALocalFileWithNoSecret(t *testing.T) {
	c := rule.Connection{Kind: rule.Database, Driver: "postgres"}
	if !c.TakesSecret() || c.LocalPath() != nil {
		t.Error("a database server takes a password, and has no local path")
	}
	if c.Driver = "sqlite"; c.TakesSecret() || c.LocalPath() != &c.Address {
		t.Error("SQLite takes no password, and its address is a local path")
	}
}
