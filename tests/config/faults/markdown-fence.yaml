```yaml
switches: {lamp: {}}
```
# expect 1:1 Markdown's fence
