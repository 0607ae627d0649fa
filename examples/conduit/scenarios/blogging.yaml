people:
  wil: { name: Wil Writer, username: wil, roles: [author] }
  rhea: { name: Rhea Reader, username: rhea, roles: [author] }

setup:
  - as: wil
    create: Article
    name: loaf
    values: { title: A good loaf, description: Bread, body: Mix and wait. }
    expect: { slug: a-good-loaf }

scenarios:
  everybody reads an article, and only its author changes it:
    - { read: $loaf, cannot: [update, delete] }
    - { as: rhea, update: $loaf, values: { body: Mine now. }, error: FORBIDDEN }
    - { as: rhea, delete: $loaf, error: FORBIDDEN }
    - { create: Article, values: { title: T, description: D, body: B }, error: UNAUTHENTICATED }
    - { as: wil, update: $loaf, values: { body: Mix and wait longer. } }

  each article has an address of its own, which follows its title:
    - as: rhea
      create: Article
      name: second
      values: { title: A good loaf, description: Mine, body: Buy one. }
      expect: { slug: a-good-loaf-2 }
    - { as: wil, update: $loaf, values: { title: A better loaf }, expect: { slug: a-better-loaf } }
    - { as: rhea, update: $second, values: { title: A better loaf } }
    - { list: Article, where: "record.slug.startsWith('a-better-loaf')", count: 2 }

  a profile shows no address, and no username is taken twice:
    - { read: $wil, expect: { username: wil }, hidden: [email, name, followers] }
    - { as: rhea, update: $rhea, values: { username: WIL }, error: DUPLICATE }
    - { as: rhea, update: $rhea, values: { bio: Walks. } }
    - { as: rhea, update: $wil, values: { bio: Not his words. }, error: FORBIDDEN }

  the feed has the articles of those whom one follows:
    - { as: rhea, list: Article, where: &feed "record.author.followers.size() > 0", count: 0 }
    - { as: rhea, create: Follow, name: follow, values: { author: $wil } }
    - { as: rhea, list: Article, where: *feed, count: 1 }
    - { as: rhea, read: $wil, expect: { followers: [$follow] } }
    - { as: wil, list: Follow, count: 0 }
    - { as: rhea, delete: $follow }
    - { as: rhea, list: Article, where: *feed, count: 0 }
    - { as: wil, create: Follow, values: { author: $wil }, error: FOLLOWS_ONESELF }

  a favorite counts once:
    - { as: rhea, create: Favorite, name: like, values: { article: $loaf } }
    - { as: rhea, create: Favorite, values: { article: $loaf }, error: DUPLICATE }
    - { read: $loaf, expect: { favoritesCount: 1 } }
    - { list: Favorite, count: 1 }
    - { as: wil, delete: $like, error: FORBIDDEN }

  a comment is deleted by its author, or with its article:
    - { as: rhea, create: Comment, name: first, values: { article: $loaf, body: Nice. } }
    - { as: rhea, create: Comment, values: { article: $loaf, body: Very nice. } }
    - { as: wil, delete: $first, error: FORBIDDEN }
    - { as: rhea, delete: $first }
    - { as: wil, delete: $loaf }
    - { list: Comment, count: 0 }

  a tag is added by whoever first uses it:
    - { as: wil, create: Tag, name: rye, values: { name: rye } }
    - { as: rhea, create: Tag, values: { name: RYE }, error: DUPLICATE }
    - { as: wil, update: $loaf, values: { tags: [$rye] } }
    - { read: $rye, expect: { uses: 1 } }
